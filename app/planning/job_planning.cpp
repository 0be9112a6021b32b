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
namespace {

/// This name means the partitions that the workflow was submitted to.
constexpr const char* kOwnPartitions = "(the workflow's)";

/// The user waits for this plan, and the job plans again on the nodes that it gets.
PlanOptions planning_at_prompt(const RunConfig& config) {
  PlanOptions options = config.planning();
  if (!options.evaluations) options.longest_default_search = Seconds{0.1};
  return options;
}

/// Returns a caveat if some speeds are not known.
std::string add_speeds(Platform& platform, const os::Path& platform_file, Observer& observer) {
  if (platform_file.empty()) return recall_speeds(slurm::setting("ClusterName"), platform, observer);
  platform = as_stated(platform, load_nodes(platform_file, observer), MissingNodes::leave_out);
  return {};
}

/// Chooses the slowest node on which the tasks can spare a core. It prefers one that is free now.
std::string node_for_coordinator(const Workflow& workflow, const JobsPlatform& found,
                                 const std::string& partition, Bytes memory) {
  std::vector<const Node*> nodes;
  for (const Node& node : found.platform.nodes) {
    if (std::ranges::count(node.features, partition_feature(partition)) > 0) nodes.push_back(&node);
  }
  std::ranges::sort(nodes, {}, [&](const Node* node) {
    return std::tuple(found.busy.contains(node->name), node->capacity.gpus, node->speed,
                      node->capacity.memory);
  });
  for (const Node* node : nodes) {
    const Platform rest = without_coordinator(found.platform, node->name, memory);
    const bool is_enough = std::ranges::all_of(workflow.steps, [&](const Step& step) {
      return std::ranges::count_if(rest.nodes, [&](const Node& other) { return can_hold(other, step); }) >=
             step.nodes;
    });
    if (is_enough) return node->name;
  }
  throw InputError(
      "the tasks need every node that could spare a core for the job that submits them; leave out "
      "--dag-mode=jobs");
}

slurm::NodeChoice plan_coordinator(Workflow workflow, const RunConfig& config, const slurm::Request& request,
                                   Observer& observer) {
  if (request.min_nodes || !request.required_nodes.empty() || request.cores_per_node ||
      request.is_exclusive || request.names_gpus)
    throw InputError(
        "with --dag-mode=jobs each task sizes its own job, so leave out -N, -n, -c, -w, --exclusive and "
        "--gres");
  const JobsPlatform found = platform_for_jobs(workflow, config.platform_file, request, observer);
  fit_scripts(workflow, found.platform);
  require_needs_met(workflow, found.platform);
  const slurm::Partition partition = partitions_for(request, workflow).front();
  const Bytes memory = coordinator_memory(workflow, request);
  const std::string node = node_for_coordinator(workflow, found, partition.name, memory);
  const Platform rest = without_coordinator(found.platform, node, memory);
  const Plan plan =
      plan_for(Costs(workflow, rest), planning_at_prompt(config), request.objectives, {BillingMode::by_task});

  const slurm::CoordinatorJob wish{memory, node};
  slurm::NodeChoice choice = plan_in_partition(
      {}, request,
      [&](const slurm::Candidates& candidates, const slurm::Request& allowed,
          const slurm::WillRun& will_run) { return smallest_job(candidates, allowed, will_run, wish); });
  choice.makespan = plan.makespan;
  choice.range = plan.range;
  choice.basis = plan.basis;
  choice.algorithm = plan.algorithm;
  choice.caveats.insert(choice.caveats.end(), plan.caveats.begin(), plan.caveats.end());
  choice.unmeasured = found.unmeasured;
  choice.score = plan.plan_cost.value_or(PlanCost{}).score;
  return choice;
}

}  // namespace

slurm::NodeChoice plan_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                           Observer& observer) {
  if (config.tasks_are_jobs()) return plan_coordinator(workflow, config, request, observer);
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

void confine_to_partitions(Workflow& workflow) {
  for (Step& step : workflow.steps) {
    const bool names_own = step.batch && !step.batch->partitions.empty();
    step.constraint.partitions =
        names_own ? step.batch->partitions : std::vector<std::string>{kOwnPartitions};
  }
}

std::vector<std::string> own_partitions(const Workflow& workflow, const slurm::Request& request) {
  std::vector<std::string> names;
  for (const slurm::Partition& partition : partitions_for(request, workflow)) names.push_back(partition.name);
  return names;
}

Bytes coordinator_memory(const Workflow& workflow, const slurm::Request& request) {
  const Bytes needed = Bytes::mebibytes(200 + (std::ssize(workflow.tasks) / 500));
  return request.memory_per_node.value_or(request.memory_per_core.value_or(needed));
}

JobsPlatform platform_for_jobs(const Workflow& workflow, const os::Path& platform_file,
                               const slurm::Request& request, Observer& observer) {
  JobsPlatform found;
  slurm::Request of_tasks = request;
  found.own_partitions = own_partitions(workflow, request);
  std::set<std::string> names(found.own_partitions.begin(), found.own_partitions.end());
  for (const Step& step : workflow.steps)
    names.insert(step.constraint.partitions.begin(), step.constraint.partitions.end());
  names.erase(kOwnPartitions);
  of_tasks.partitions.assign(names.begin(), names.end());
  of_tasks.memory_per_node = of_tasks.memory_per_core = std::nullopt;

  const std::vector<slurm::NodeRecord> records = records_for(request);
  std::map<std::string, std::vector<std::string>> features;
  for (const slurm::Partition& partition : partitions_for(of_tasks, workflow)) {
    slurm::Candidates candidates = candidates_in(partition, records, of_tasks, workflow);
    slurm::add_licences(workflow, candidates.platform);
    found.has_stand_ins |= candidates.are_stand_ins;
    for (const Node& node : candidates.platform.nodes) {
      if (!features.contains(node.name) && features.size() == limits::kNodes) continue;
      if (!features.contains(node.name)) found.platform.nodes.add(node);
      if (candidates.busy.contains(node.name) && candidates.busy.at(node.name).cores == 0)
        found.busy.insert(node.name);
      features[node.name].push_back(partition_feature(partition.name));
      if (std::ranges::count(found.own_partitions, partition.name) > 0)
        features[node.name].push_back(partition_feature(kOwnPartitions));
    }
  }
  found.unmeasured = add_speeds(found.platform, platform_file, observer);
  for (Node& node : found.platform.nodes)
    std::ranges::copy(features[node.name], std::back_inserter(node.features));
  return found;
}

Platform without_coordinator(const Platform& platform, const std::string& node, Bytes memory) {
  std::vector<NodeId> kept;
  for (const NodeId id : platform.nodes.ids()) {
    if (platform.nodes[id].name != node || platform.nodes[id].capacity.cores > 1) kept.push_back(id);
  }
  Platform rest = platform.subset(kept);
  if (const auto shared = rest.find(node)) {
    Resources& left = rest.nodes[*shared].capacity;
    --left.cores;
    if (left.memory != kUnlimitedMemory) left.memory.count -= std::min(left.memory, memory).count;
  }
  return rest;
}

}  // namespace weft::app
