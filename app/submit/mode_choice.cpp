#include "app/submit/mode_choice.hpp"

#include <fmt/core.h>

#include "app/planning/task_limits.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

std::string obstacle_to_task_jobs(const Workflow& workflow, const sbatch::CommandLine& flags) {
  const sbatch::SitePolicy policy = slurm::site_policy();
  if (policy.max_jobs == 1) return "MaxJobs=1 in the site's weft.conf";
  TaskLimits limits(workflow, flags, policy.allows_whole_nodes);
  for (const Step& step : workflow.steps) {
    if (std::string obstacle = limits.obstacle_for(step); !obstacle.empty()) return obstacle;
  }
  return {};
}

}  // namespace

RunMode mode_within_limits(RunMode asked, const Workflow& workflow, const sbatch::CommandLine& flags,
                           Observer& observer) {
  const std::string obstacle = asked == RunMode::jobs ? obstacle_to_task_jobs(workflow, flags) : "";
  if (obstacle.empty()) return asked;
  observer.on_notice(fmt::format(
      "under {}, a task's job could never start beside the coordinator's, so the workflow runs in one job",
      obstacle));
  return RunMode::allocation;
}

}  // namespace weft::app
