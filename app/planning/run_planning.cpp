#include "app/planning/run_planning.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/planning/elastic_platform.hpp"
#include "app/planning/job_planning.hpp"
#include "app/planning/partition_choice.hpp"
#include "planner/model/needs.hpp"
#include "planner/simulator/job_prediction.hpp"
#include "slurm/sizing/smallest_job.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::app {
namespace {

/// Gives the nodes of all jobs, once the workflow is fitted to them.
JobsPlatform nodes_for(Workflow& workflow, RunMode mode, const RunConfig& config,
                       const slurm::Request& request, Observer& observer) {
  if (request.names_size()) {
    throw InputError(fmt::format(
        "with --dag-mode={}, so leave out -N, -n, -c, -w, --exclusive and --gres",
        mode == RunMode::jobs ? "jobs each task sizes its own job" : "elastic weft sizes each job"));
  }
  require_known_partitions(workflow);
  confine_to_partitions(workflow, mode);
  JobsPlatform found = platform_for_jobs(workflow, mode, config.platform_file, request, observer);
  fit_scripts(workflow, found.platform);
  require_needs_met(workflow, found.platform);
  return found;
}

slurm::NodeChoice plan_coordinator(const slurm::Request& request, const slurm::CoordinatorJob& wish) {
  return plan_in_partition(
      {}, request,
      [&](const slurm::Candidates& candidates, const slurm::Request& allowed,
          const slurm::WillRun& will_run) { return smallest_job(candidates, allowed, will_run, wish); });
}

void take_prediction(const Plan& plan, const JobsPlatform& found, slurm::NodeChoice& job) {
  job.makespan = plan.makespan;
  job.range = plan.range;
  job.basis = plan.basis;
  job.algorithm = plan.algorithm;
  job.caveats.insert(job.caveats.end(), plan.caveats.begin(), plan.caveats.end());
  job.unmeasured = found.unmeasured;
  job.score = plan.plan_cost.value_or(PlanCost{}).score;
}

/// The job runs tasks too, so it takes its core's share of the node's memory if the limits allow that.
slurm::NodeChoice plan_own_job(const Workflow& workflow, const JobsPlatform& found,
                               const slurm::Request& request) {
  const Bytes least = coordinator_memory(workflow, request);
  const std::string node = node_for_coordinator(workflow, found, found.own_partitions.front(), least);
  const Resources& has = found.platform.nodes[found.platform.find(node).value_or(NodeId{})].capacity;
  const Bytes share{has.memory.count / has.cores};
  if (request.leaves_memory() && has.memory != kUnlimitedMemory && share > least) try {
      if (node_for_coordinator(workflow, found, found.own_partitions.front(), share) == node)
        return plan_coordinator(request, {share, node});
    } catch (const InputError&) {
      return plan_coordinator(request, {least, node});
    }
  return plan_coordinator(request, {least, node});
}

std::vector<RunPlan::Jobs> summary_of(std::vector<engine::PlannedJob> planned, const JobKinds& kinds) {
  std::ranges::stable_sort(planned, {}, &engine::PlannedJob::start);
  std::vector<RunPlan::Jobs> all;
  // A job joins a group only while each of the group's jobs has half of its time left.
  std::vector<Seconds> open_until;
  for (const engine::PlannedJob& job : planned) {
    const JobKind& kind = kinds.kinds[job.kind];
    const auto fits = [&](std::size_t group) {
      const RunPlan::Jobs& jobs = all[group];
      return job.start <= open_until[group] &&
             std::tie(jobs.partition, jobs.nodes, jobs.each) == std::tie(kind.name, kind.nodes, job.each);
    };
    std::size_t group = 0;
    while (group < all.size() && !fits(group)) ++group;
    if (group == all.size()) {
      all.push_back({kind.name, kind.nodes, job.each, 0, job.start});
      open_until.push_back(kNever);
    }
    open_until[group] = sooner(open_until[group], (job.start + job.end) / 2);
    ++all[group].count;
    all[group].end = later(all[group].end, job.end);
    all[group].time += job.end - job.start;
  }
  return all;
}

/// Names a task that saves no state and is longer than any job that could run it.
std::optional<std::string> overlong_task_in(const Costs& costs, const JobKinds& kinds) {
  for (const TaskId task : costs.tasks()) {
    const Step& step = costs.workflow().step_of(task);
    if (step.checkpoint().is_set() || step.rules().loops() ||
        costs.workflow().tasks[task].role != Role::work ||
        (step.nodes == 1 && costs.can_run(task, NodeId{0})))
      continue;
    const auto is_for = [&](const JobKind& kind) {
      return kind.suits(step, costs.platform()) && costs.can_run(task, kind.first_node);
    };
    const auto is_long_enough = [&](const JobKind& kind) {
      return is_for(kind) && costs.run_time(task, kind.first_node) <= kind.longest;
    };
    const auto kind = std::ranges::find_if(kinds.kinds, is_for);
    if (kind == kinds.kinds.end() || std::ranges::any_of(kinds.kinds, is_long_enough)) continue;
    return fmt::format(
        "task '{}' is expected to take {}, so it can never end in the {} that a job in {} has for it; give "
        "it a checkpoint",
        step.name, to_text(costs.run_time(task, kind->first_node)), to_text(kind->longest), kind->name);
  }
  return std::nullopt;
}

/// Says in which partitions the planned jobs may wait for much longer than the prediction has it.
void add_doubtful_waits(const std::vector<engine::PlannedJob>& planned, const JobKinds& kinds,
                        const JobsPlatform& found, std::vector<std::string>& caveats) {
  for (const slurm::Candidates& candidates : found.partitions) {
    const slurm::Partition& partition = candidates.partition;
    std::optional<Seconds> wait;
    for (const engine::PlannedJob& job : planned) {
      if (const JobKind& kind = kinds.kinds[job.kind]; kind.name == partition.name)
        wait = later(wait.value_or(kind.wait), kind.wait);
    }
    if (wait && partition.state == "down") {
      caveats.push_back(fmt::format("partition {} is down, so its jobs wait until it is up", partition.name));
    } else if (wait >= ElasticPlatform::kLongestWait) {
      caveats.push_back(fmt::format(
          "Slurm expects no job in {} to start within a day; the prediction counts one day", partition.name));
    }
  }
}

}  // namespace

RunPlan plan_job_for_each_task(Workflow workflow, const RunConfig& config, const slurm::Request& request,
                               Observer& observer) {
  const JobsPlatform found = nodes_for(workflow, RunMode::jobs, config, request, observer);
  const Bytes memory = coordinator_memory(workflow, request);
  const std::string node = node_for_coordinator(workflow, found, found.own_partitions.front(), memory);
  RunPlan run{RunMode::jobs, plan_coordinator(request, {memory, node}),
              without_coordinator(found.platform, node, memory)};
  take_prediction(plan_for(Costs(workflow, run.nodes), planning_at_prompt(config), request.objectives,
                           {BillingMode::by_task}),
                  found, run.job);
  return run;
}

RunPlan plan_elastic_run(Workflow workflow, const RunConfig& config, const slurm::Request& request,
                         Observer& observer) {
  const JobsPlatform found = nodes_for(workflow, RunMode::elastic, config, request, observer);
  RunPlan run{RunMode::elastic, plan_own_job(workflow, found, request)};
  ElasticPlatform::OwnJob own{run.job.platform, run.job.partition.name};
  for (Node& node : own.nodes.nodes) {
    if (const auto known = found.platform.find(node.name)) node.speed = found.platform.nodes[*known].speed;
  }
  const ElasticPlatform elastic(workflow, found, own, request, true);
  run.nodes = elastic.platform();
  const Costs costs(workflow, run.nodes);
  const JobPrediction predicted = predict_with_jobs(costs, elastic.kinds());
  take_prediction(predicted.plan, found, run.job);
  if (auto caveat = overlong_task_in(costs, elastic.kinds())) run.job.caveats.push_back(std::move(*caveat));
  add_doubtful_waits(predicted.jobs, elastic.kinds(), found, run.job.caveats);
  run.further_jobs = summary_of(predicted.jobs, elastic.kinds());
  return run;
}

void require_needs_met_in_some_partition(Workflow workflow, const RunConfig& config,
                                         const slurm::Request& request, Observer& observer) {
  confine_to_partitions(workflow, RunMode::elastic);
  JobsPlatform found;
  try {
    found = platform_for_jobs(workflow, RunMode::elastic, config.platform_file, request, observer);
  } catch (const InputError&) {
    // No other partition is open to the tasks.
    return;
  }
  if (found.partitions.size() <= found.own_partitions.size()) return;
  fit_scripts(workflow, found.platform);
  require_needs_met(workflow, found.platform);
}

}  // namespace weft::app
