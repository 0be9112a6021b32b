#include "app/planning/cluster_nodes.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "app/planning/known_speeds.hpp"
#include "app/planning/partition_choice.hpp"
#include "base/limits.hpp"
#include "planner/model/needs.hpp"
#include "slurm/commands/site_resources.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// This name means the partitions that the workflow was submitted to.
constexpr const char* kOwnPartitions = "(the workflow's)";

bool may_need_other_partitions(const Workflow& workflow, const JobsPlatform& found) {
  const auto is_held = [&](const Step& step) {
    return std::ranges::any_of(found.partitions, [&](const slurm::Candidates& candidates) {
      return std::ranges::count(found.own_partitions, candidates.partition.name) > 0 &&
             std::ranges::count_if(candidates.platform.nodes,
                                   [&](const Node& node) { return can_hold(node, step); }) >= step.nodes;
    });
  };
  return may_gain_steps(workflow) || std::ranges::any_of(workflow.steps, [&](const Step& step) {
           return step.partitions().empty() && !is_held(step);
         });
}

void add_other_partitions(const Workflow& workflow, const std::vector<slurm::NodeRecord>& records,
                          slurm::Request request, JobsPlatform& found) {
  const std::vector<std::string> known = request.partitions;
  for (const slurm::Partition& partition : slurm::Partition::read_all()) try {
      if (partition.state != "up" || std::ranges::count(known, partition.name) > 0) continue;
      request.partitions = {partition.name};
      found.partitions.push_back(
          candidates_in(partitions_for(request, workflow).front(), records, request, workflow));
    } catch (const InputError&) {
      // The site's file or the user's flags rule it out.
      continue;
    }
}

/// A node that is in several partitions is added once.
void gather_nodes(const os::Path& platform_file, JobsPlatform& found, Observer& observer) {
  std::map<std::string, std::vector<std::string>> features;
  for (const slurm::Candidates& candidates : found.partitions) {
    const std::string& partition = candidates.partition.name;
    found.has_stand_ins |= candidates.are_stand_ins;
    for (const Node& node : candidates.platform.nodes) {
      if (!features.contains(node.name) && features.size() == limits::kNodes) continue;
      if (!features.contains(node.name)) found.platform.nodes.add(node);
      if (candidates.busy.contains(node.name) && candidates.busy.at(node.name).cores == 0)
        found.busy.insert(node.name);
      features[node.name].push_back(partition_feature(partition));
      if (std::ranges::count(found.own_partitions, partition) > 0)
        features[node.name].push_back(partition_feature(kOwnPartitions));
    }
  }
  found.unmeasured = add_speeds(found.platform, platform_file, observer);
  for (Node& node : found.platform.nodes)
    std::ranges::copy(features[node.name], std::back_inserter(node.features));
}

}  // namespace

void confine_to_partitions(Workflow& workflow, RunMode mode) {
  if (mode != RunMode::jobs && mode != RunMode::elastic) return;
  for (Step& step : workflow.steps) {
    step.constraint.partitions = step.partitions();
    if (mode == RunMode::jobs && step.partitions().empty()) step.constraint.partitions = {kOwnPartitions};
  }
}

bool may_gain_steps(const Workflow& workflow) {
  return workflow.has_driver() || std::ranges::any_of(workflow.expansions, [&](const auto& entry) {
           return workflow.tasks[entry.first].role != Role::sweep;
         });
}

std::vector<std::string> own_partitions(const Workflow& workflow, const slurm::Request& request) {
  std::vector<std::string> names;
  for (const slurm::Partition& partition : partitions_for(request, workflow)) names.push_back(partition.name);
  return names;
}

void require_known_partitions(const Workflow& workflow) {
  Mistakes mistakes;
  std::set<std::string> found;
  for (const Step& step : workflow.steps) {
    for (const std::string& name : step.partitions()) try {
        if (!found.contains(name)) found.insert(slurm::Partition::read(name).name);
      } catch (const InputError& unknown) {
        mistakes.add({workflow.source, step.line, fmt::format("task '{}': {}", step.name, unknown.what())});
      }
  }
  mistakes.throw_if_any();
}

JobsPlatform platform_for_jobs(const Workflow& workflow, RunMode mode, const os::Path& platform_file,
                               const slurm::Request& request, Observer& observer) {
  JobsPlatform found{.own_partitions = own_partitions(workflow, request)};
  std::set<std::string> names(found.own_partitions.begin(), found.own_partitions.end());
  for (const Step& step : workflow.steps)
    names.insert(step.constraint.partitions.begin(), step.constraint.partitions.end());
  names.erase(kOwnPartitions);
  slurm::Request of_tasks = request;
  of_tasks.partitions.assign(names.begin(), names.end());
  of_tasks.memory_per_node = of_tasks.memory_per_core = std::nullopt;
  const std::vector<slurm::NodeRecord> records = records_for(request);
  for (const slurm::Partition& partition : partitions_for(of_tasks, workflow))
    found.partitions.push_back(candidates_in(partition, records, of_tasks, workflow));
  if (mode == RunMode::elastic && (request.partitions.empty() || workflow.has_driver()) &&
      may_need_other_partitions(workflow, found))
    add_other_partitions(workflow, records, of_tasks, found);
  for (slurm::Candidates& candidates : found.partitions) slurm::add_licences(workflow, candidates.platform);
  gather_nodes(platform_file, found, observer);
  return found;
}

Bytes coordinator_memory(const Workflow& workflow, const slurm::Request& request) {
  Bytes needed = Bytes::mebibytes(200 + (std::ssize(workflow.tasks) / 500));
  for (const TaskId driver : workflow.drivers()) needed.count += workflow.step_of(driver).needs.memory.count;
  return request.memory_per_node.value_or(request.memory_per_core.value_or(needed));
}

std::string node_for_coordinator(const Workflow& workflow, const JobsPlatform& found,
                                 const std::string& partition, Bytes memory) {
  std::vector<const Node*> nodes;
  for (const Node& node : found.platform.nodes) {
    if (std::ranges::count(node.features, partition_feature(partition)) > 0) nodes.push_back(&node);
  }
  // A driver's script runs in this job, and its jobs can come no faster than it submits them.
  const double sign = workflow.has_driver() ? -1 : 1;
  std::ranges::sort(nodes, {}, [&](const Node* node) {
    return std::tuple(found.busy.contains(node->name), node->capacity.gpus, sign * node->speed,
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
      "the tasks need every node that could spare a core for the job that submits them; use "
      "--dag-mode=allocation");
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
