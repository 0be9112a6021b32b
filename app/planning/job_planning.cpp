#include "app/planning/job_planning.hpp"

#include <fmt/core.h>

#include "app/planning/known_speeds.hpp"
#include "app/planning/objectives.hpp"
#include "app/planning/partition_choice.hpp"
#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "planner/model/needs.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_resources.hpp"
#include "slurm/sizing/smallest_job.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

PlanOptions planning_at_prompt(const RunConfig& config) {
  PlanOptions options = config.planning();
  if (!options.evaluations) options.longest_default_search = Seconds{0.1};
  return options;
}

slurm::NodeChoice plan_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                           Observer& observer) {
  const PlanOptions planning = planning_at_prompt(config);
  slurm::Request with_resources = request;
  with_resources.resources = slurm::WantedResources(workflow, request.flags);
  slurm::NodeChoice chosen = plan_in_partition(
      workflow, with_resources,
      [&](slurm::Candidates& candidates, const slurm::Request& allowed, const slurm::WillRun& will_run) {
        std::string unmeasured = add_speeds(candidates.platform, config.platform_file, observer);
        if (!request.planned_nodes.empty()) require_plan_fits(*planning.saved, workflow, candidates.platform);
        const std::optional<Workflow> fitted = with_fitted_scripts(workflow, candidates.platform);
        slurm::NodeChoice choice =
            choose_nodes(fitted ? *fitted : workflow, candidates, allowed, planning, will_run);
        choice.unmeasured = std::move(unmeasured);
        return choice;
      });
  // The caller's request knows nothing of the workflow's resources.
  with_resources.resources.add_to_flags(chosen.platform, chosen.size_flags);
  return chosen;
}

slurm::NodeChoice plan_closing_job(const RunConfig& config, const slurm::Request& request,
                                   Observer& observer) {
  return plan_in_partition(
      {}, request,
      [&](slurm::Candidates& candidates, const slurm::Request& allowed, const slurm::WillRun& will_run) {
        // This also leaves out the nodes that a platform file does not describe, which the job would refuse.
        add_speeds(candidates.platform, config.platform_file, observer);
        return smallest_job(candidates, allowed, will_run);
      });
}

}  // namespace weft::app
