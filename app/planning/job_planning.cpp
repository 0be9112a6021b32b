#include "app/planning/job_planning.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "app/planning/known_speeds.hpp"
#include "app/planning/objectives.hpp"
#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "planner/model/needs.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_files.hpp"
#include "slurm/sizing/batch_job.hpp"
#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/smallest_job.hpp"
#include "slurm/sizing/unpinning.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// This name means the partitions that the workflow was submitted to.
constexpr const char* kOwnPartitions = "(the workflow's)";

/// Returns a caveat if some speeds are not known.
std::string add_speeds(Platform& platform, const os::Path& platform_file, Observer& observer) {
  if (platform_file.empty()) return recall_speeds(slurm::setting("ClusterName"), platform, observer);
  platform = as_stated(platform, load_nodes(platform_file, observer), MissingNodes::leave_out);
  return {};
}

std::vector<slurm::NodeRecord> records_for(const slurm::Request& request) {
  std::vector<slurm::NodeRecord> records = slurm::read_node_records();
  slurm::apply_reservations(records, request.reservation);
  return records;
}

/// Gives the user's partitions, or else the default one, or the first that the site allows. Throws if the
/// site allows no such run.
std::vector<slurm::Partition> partitions_for(const slurm::Request& request, const Workflow& workflow) {
  const sbatch::SitePolicy policy = slurm::site_policy();
  std::vector<slurm::Partition> partitions;
  std::ranges::transform(request.partitions, std::back_inserter(partitions), slurm::Partition::read);
  if (partitions.empty()) partitions.push_back(slurm::Partition::read(""));
  if (request.partitions.empty() && !policy.partitions.empty() &&
      std::ranges::count(policy.partitions, partitions.front().name) == 0)
    partitions.front() = slurm::Partition::read(policy.partitions.front());
  std::size_t nodes = std::max(request.max_nodes.value_or(1), request.required_nodes.size());
  for (const Step& step : workflow.steps) nodes = std::max<std::size_t>(nodes, step.nodes);
  for (slurm::Partition& partition : partitions) {
    if (const std::string objection = policy.objection_to(
            {getuid(), getgid(), partition.name, nodes, workflow.tasks.size(), request.is_exclusive});
        !objection.empty())
      throw InputError(objection);
    if (policy.max_nodes)
      partition.max_nodes = std::min(*policy.max_nodes, partition.max_nodes.value_or(*policy.max_nodes));
  }
  return partitions;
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

slurm::NodeChoice plan_coordinator(const Workflow& workflow, const RunConfig& config,
                                   const slurm::Request& request, Observer& observer) {
  if (request.min_nodes || !request.required_nodes.empty() || request.cores_per_node ||
      request.is_exclusive || request.names_gpus)
    throw InputError(
        "with --dag-mode=jobs each task sizes its own job, so leave out -N, -n, -c, -w, --exclusive and "
        "--gres");
  const JobsPlatform found = platform_for_jobs(workflow, config.platform_file, request, observer);
  require_needs_met(workflow, found.platform);
  const slurm::Partition partition = partitions_for(request, workflow).front();
  const Bytes memory = coordinator_memory(workflow, request);
  const std::string node = node_for_coordinator(workflow, found, partition.name, memory);
  const Platform rest = without_coordinator(found.platform, node, memory);
  const Plan plan =
      plan_for(Costs(workflow, rest), config.planning(), request.objectives, {BillingMode::by_task});

  slurm::NodeChoice choice{
      {.size_flags = {"--ntasks=1", "--cpus-per-task=1"},
       .is_pinned = !found.busy.contains(node) && !request.starts_later && request.unfollowed_flag.empty(),
       .makespan = plan.makespan},
      partition,
      request.names_time ? std::nullopt : partition.max_time,
      std::nullopt,
      plan.range,
      plan.basis,
      plan.algorithm,
      plan.caveats,
      found.unmeasured,
      plan.plan_cost.value_or(PlanCost{}).score};
  choice.platform.nodes.add({.name = node});
  choice.pin =
      slurm::pin_among_alike(found.platform, found.members,
                             found.platform.subset({found.platform.find(node).value_or(NodeId{})}), request);
  if (!request.names_memory) choice.size_flags.push_back(slurm::memory_flag(memory));
  return choice;
}

}  // namespace

slurm::NodeChoice plan_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                           const os::Arguments& sbatch_flags, Observer& observer) {
  if (config.tasks_are_jobs()) return plan_coordinator(workflow, config, request, observer);
  const std::vector<slurm::Partition> partitions = partitions_for(request, workflow);
  const std::vector<slurm::NodeRecord> records = records_for(request);
  const auto will_run = [&](const slurm::NodeChoice& choice) {
    return slurm::will_run(choice, request, sbatch_flags);
  };
  const PlanOptions planning = config.planning();
  std::optional<slurm::NodeChoice> best;
  for (const slurm::Partition& partition : partitions) try {
      slurm::Candidates candidates(records, partition, request);
      std::string unmeasured = add_speeds(candidates.platform, config.platform_file, observer);
      if (!request.planned_nodes.empty()) require_plan_fits(*planning.saved, workflow, candidates.platform);
      slurm::NodeChoice choice = choose_nodes(workflow, candidates, request, planning, will_run);
      choice.unmeasured = std::move(unmeasured);
      if (!best || request.objectives.prefers(choice.score, best->score)) best = std::move(choice);
      if (!request.objectives.any()) break;
    } catch (const InputError&) {
      if (!best && &partition == &partitions.back()) throw;
    }
  return best.value_or(slurm::NodeChoice{});
}

slurm::NodeChoice plan_closing_job(const RunConfig& config, const slurm::Request& request,
                                   Observer& observer) {
  const std::vector<slurm::Partition> partitions = partitions_for(request, Workflow{});
  const std::vector<slurm::NodeRecord> records = records_for(request);
  for (auto partition = partitions.begin();; ++partition) try {
      slurm::Candidates candidates(records, *partition, request);
      // This also leaves out the nodes that a platform file does not describe, which the job would refuse.
      add_speeds(candidates.platform, config.platform_file, observer);
      return slurm::smallest_job(candidates, request);
    } catch (const InputError&) {
      if (partition + 1 == partitions.end()) throw;
    }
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
    const slurm::Candidates candidates(records, partition, of_tasks);
    if (partition.name == found.own_partitions.front()) found.members = candidates.members;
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
