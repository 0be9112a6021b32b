#include "app/submit/mode_choice.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "app/planning/cluster_nodes.hpp"
#include "app/planning/job_planning.hpp"
#include "app/planning/task_limits.hpp"
#include "planner/model/needs.hpp"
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

/// Names what an elastic run could not honour. The text is empty if there is nothing.
std::string obstacle_to_elastic(const Workflow& workflow, const RunConfig& config,
                                const slurm::Request& request) {
  if (request.objectives.any()) return "a deadline, a budget or a least reliability";
  if (!config.saved_plan_file.empty()) return "--dag-plan";
  if (config.search.algorithm != kAutoAlgorithm) return "--dag-algorithm";
  if (!config.replans) return "--dag-replan off";
  if (!config.gives_back) return "--dag-give-back off";
  if (slurm::WantedResources(workflow, request.flags).has_counted())
    return "licences, or generic resources other than GPUs";
  return {};
}

/// Says why weft may not choose an elastic run by itself. The text is empty if it may.
std::string obstacle_to_choice(const slurm::Request& request) {
  if (request.names_size() || request.names_memory)
    return "you have sized it; --dag-mode=elastic lets it span partitions";
  // Where a job may submit no successor, it can hardly submit any other.
  return slurm::site_policy().allows_successors ? "" : "the site's weft.conf says Successors=no";
}

/// Gives a step that names partitions, of which the job's is not one.
const Step* step_outside(const Workflow& workflow, const std::vector<std::string>& partitions) {
  const auto step = std::ranges::find_if(workflow.steps, [&](const Step& any) {
    return !any.partitions().empty() && !std::ranges::all_of(partitions, [&](const std::string& name) {
      return std::ranges::count(any.partitions(), name) > 0;
    });
  });
  return step == workflow.steps.end() ? nullptr : &*step;
}

/// A script that was written for another cluster still runs here.
const Step* script_for_other_cluster(const Workflow& workflow) {
  const auto exists = [](const std::string& name) {
    const std::vector<slurm::Partition> all = slurm::Partition::read_all();
    return all.empty() || std::ranges::count(all, name, &slurm::Partition::name) > 0;
  };
  const auto found = std::ranges::find_if(workflow.steps, [&](const Step& step) {
    return step.rules().partitions.empty() && !std::ranges::all_of(step.partitions(), exists);
  });
  return found == workflow.steps.end() ? nullptr : &*found;
}

RunPlan plan_one_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                     Observer& observer) {
  RunPlan run{RunMode::allocation, plan_job(workflow, config, request, observer)};
  run.nodes = run.job.platform;
  if (const Step* const step = step_outside(workflow, {run.job.partition.name})) {
    observer.on_warning(fmt::format("task '{}' names partition {}, but the workflow runs as one job in {}",
                                    step->name, fmt::join(step->partitions(), ","), run.job.partition.name));
  }
  return run;
}

/// If a task names another partition, a refusal says why that was not used.
RunPlan plan_one_job_because(const std::string& why, const Workflow& workflow, const RunConfig& config,
                             const slurm::Request& request, Observer& observer) try {
  return plan_one_job(workflow, config, request, observer);
} catch (const InputError& refusal) {
  if (step_outside(workflow, own_partitions(workflow, request)) == nullptr) throw;
  throw InputError(fmt::format("{}\nThe workflow must run as one job, since {}.", refusal.what(), why));
}

/// The seconds for which cores and GPUs are held or used.
using ResourceTimes = std::array<Seconds, 2>;

void add_time(ResourceTimes& times, const Resources& resources, Seconds time) {
  times[0] += time * resources.cores;
  times[1] += time * resources.gpus;
}

ResourceTimes times_held_by(const RunPlan& run) {
  double hourly = 0;
  for (const Node& node : run.job.platform.nodes) hourly += node.price_per_hour();
  // The cost of one job shows how early it gives nodes back.
  const bool is_priced = run.mode == RunMode::allocation && hourly > 0 && run.job.score.cost > 0;
  const Seconds time = is_priced
                           ? sooner(run.job.makespan, std::chrono::hours(1) * (run.job.score.cost / hourly))
                           : run.job.makespan;
  ResourceTimes held{};
  for (const Node& node : run.job.platform.nodes) add_time(held, node.capacity, time);
  for (const RunPlan::Jobs& jobs : run.further_jobs) add_time(held, jobs.each, jobs.time * jobs.nodes);
  return held;
}

/// Gives the position in ResourceTimes of what the job would leave idle for most of a long run.
std::optional<std::size_t> idle_resource_of(Workflow workflow, const RunPlan& run) {
  constexpr Seconds kShortestWorthSaving{600};
  if (run.job.makespan < kShortestWorthSaving || workflow.rests_on_guess()) return std::nullopt;
  fit_scripts(workflow, run.nodes);
  const Costs costs(workflow, run.nodes);
  ResourceTimes used{};
  for (const TaskId task : costs.tasks())
    add_time(used, costs.needs(task), costs.mean_run_time(task) * (1 + costs.partner_count(task)));
  const ResourceTimes held = times_held_by(run);
  for (const std::size_t resource : {1, 0}) {
    if (used.at(resource) * 2 < held.at(resource)) return resource;
  }
  return std::nullopt;
}

std::optional<RunPlan> try_elastic_run(const Workflow& workflow, const RunConfig& config,
                                       const slurm::Request& request, Observer& observer) try {
  return plan_elastic_run(workflow, config, request, observer);
} catch (const InputError&) {
  return std::nullopt;
}

bool is_better(const RunPlan& elastic, const RunPlan& single, std::size_t resource) {
  constexpr double kMostTime = 1.15;
  constexpr double kMostHeld = 0.7;
  const auto end_of = [](const RunPlan& run) { return run.job.wait.value_or(Seconds{0}) + run.job.makespan; };
  return end_of(elastic) <= end_of(single) * kMostTime &&
         elastic.job.makespan < elastic.job.time_limit.value_or(kNever) &&
         times_held_by(elastic).at(resource) <= times_held_by(single).at(resource) * kMostHeld;
}

RunPlan choose_mode(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                    Observer& observer) {
  if (auto elastic =
          workflow.has_driver() ? try_elastic_run(workflow, config, request, observer) : std::nullopt) {
    elastic->reason = "a script submits them";
    return std::move(*elastic);
  }
  const bool names_any =
      std::ranges::any_of(workflow.steps, [](const Step& step) { return !step.partitions().empty(); });
  if (const Step* const step =
          names_any ? step_outside(workflow, own_partitions(workflow, request)) : nullptr) {
    RunPlan run = plan_elastic_run(workflow, config, request, observer);
    run.reason =
        fmt::format("task '{}' runs in partition {}", step->name, fmt::join(step->partitions(), ","));
    return run;
  }
  RunPlan single;
  try {
    single = plan_one_job(workflow, config, request, observer);
  } catch (const InputError&) {
    std::optional<RunPlan> elastic = try_elastic_run(workflow, config, request, observer);
    if (!elastic) {
      require_needs_met_in_some_partition(workflow, config, request, observer);
      throw;
    }
    elastic->reason = "no single job can run all its tasks";
    return std::move(*elastic);
  }
  const auto idle = idle_resource_of(workflow, single);
  std::optional<RunPlan> elastic = idle ? try_elastic_run(workflow, config, request, observer) : std::nullopt;
  if (!idle || !elastic || !is_better(*elastic, single, *idle)) return single;
  elastic->reason = fmt::format("a single job would leave its {} mostly idle", *idle == 0 ? "cores" : "GPUs");
  return std::move(*elastic);
}

}  // namespace

RunMode mode_within_limits(RunMode asked, const Workflow& workflow, const sbatch::CommandLine& flags,
                           Observer& observer) {
  if (asked == RunMode::jobs && workflow.has_driver())
    throw InputError(
        "with --dag-mode=jobs, a driver's jobs would be Slurm's again; run its script by itself, or use "
        "another mode");
  const std::string obstacle = asked == RunMode::jobs ? obstacle_to_task_jobs(workflow, flags) : "";
  if (obstacle.empty()) return asked;
  observer.on_notice(fmt::format(
      "under {}, a task's job could never start beside the coordinator's, so the workflow runs in one job",
      obstacle));
  return RunMode::allocation;
}

RunPlan plan_run(const Workflow& workflow, const RunConfig& config, slurm::Request request,
                 Observer& observer) {
  if (config.tasks_are_jobs()) return plan_job_for_each_task(workflow, config, request, observer);
  const std::string obstacle = obstacle_to_elastic(workflow, config, request);
  if (config.mode == RunMode::elastic) {
    if (!obstacle.empty())
      throw InputError(fmt::format("--dag-mode=elastic cannot go with {}; use allocation or jobs", obstacle));
    return plan_elastic_run(workflow, config, request, observer);
  }
  if (const Step* const step = script_for_other_cluster(workflow)) {
    return plan_one_job_because(fmt::format("task '{}' names a partition of another cluster", step->name),
                                workflow, config, request, observer);
  }
  const std::vector<std::string>& first = workflow.steps.begin()->partitions();
  if (request.partitions.empty() && !request.names_size() && !workflow.has_driver() &&
      std::ranges::all_of(workflow.steps, [&](const Step& step) { return step.partitions() == first; })) {
    require_known_partitions(workflow);
    request.partitions = first;
  }
  if (config.mode != RunMode::automatic) return plan_one_job(workflow, config, request, observer);
  const std::string why_one =
      !obstacle.empty() ? "elastic mode cannot go with " + obstacle : obstacle_to_choice(request);
  return why_one.empty() ? choose_mode(workflow, config, request, observer)
                         : plan_one_job_because(why_one, workflow, config, request, observer);
}

}  // namespace weft::app
