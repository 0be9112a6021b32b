#include "slurm/sizing/job_size.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "slurm/sizing/node_lists.hpp"

namespace weft::slurm {
namespace {

/// Gives the most of each resource that the plan uses at once on any node.
Resources peak_use(const Costs& costs, const Schedule& schedule) {
  std::vector<std::tuple<Seconds, bool, NodeId, TaskId>> changes;
  for (const TaskId task : costs.tasks()) {
    for (const NodeId node : schedule.nodes_of(task)) {
      changes.emplace_back(schedule[task].start, true, node, task);
      changes.emplace_back(schedule[task].end, false, node, task);
    }
  }
  std::ranges::sort(changes);
  PerNode<Resources> used(costs.node_count(), {.cores = 0});
  Resources peak;
  for (const auto& [time, starts, node, task] : changes)
    peak = most_of(peak, starts ? used[node] += costs.needs(task) : used[node] -= costs.needs(task));
  return peak;
}

}  // namespace

std::string memory_flag(Bytes memory) {
  return fmt::format("--mem={}M", memory == kUnlimitedMemory ? 0 : memory.count / Bytes::mebibytes(1).count);
}

Bytes memory_per_core(const Platform& platform) {
  return {std::ranges::min(platform.nodes | std::views::transform([](const Node& node) {
                             return node.capacity.memory.count / node.capacity.cores;
                           }))};
}

void cut_to_size(const SizingProblem& problem, AllocationOption& option, const Plan& plan, bool whole) {
  Platform& platform = option.platform;
  const Resources peak = peak_use(Costs(problem.workflow(), platform), plan.schedule);
  Resources each = least_capacity_in(platform);
  const bool is_ours_to_size = !problem.request().cores_per_node && !problem.request().is_exclusive;
  const bool has_cores_to_spare =
      std::ranges::any_of(platform.nodes, [&](const Node& node) { return node.capacity.cores > peak.cores; });
  // Tasks that are not known yet may need all of a node.
  const bool takes_part = is_ours_to_size && problem.workflow().expansions.empty() &&
                          (!whole || (each.covers(peak) && has_cores_to_spare));

  if (!problem.request().names_gpus && each.gpus >= peak.gpus) {
    for (Node& node : platform.nodes) node.capacity.gpus = peak.gpus;
    if (peak.gpus > 0) option.size_flags.push_back(fmt::format("--gres=gpu:{}", peak.gpus));
  }
  if (problem.request().cores_per_node) return;
  if (!takes_part) {
    option.size_flags.emplace_back("--exclusive");
    const auto most = problem.candidates().partition.max_memory_per_node;
    if (!problem.request().names_memory)
      option.size_flags.push_back(memory_flag(most == each.memory ? each.memory : kUnlimitedMemory));
    return;
  }
  if (!problem.request().names_memory && each.memory != kUnlimitedMemory) {
    // Tasks may need more than they say, so it takes its cores' share at least. The rest is for weft itself.
    const Bytes own{Bytes::mebibytes(200).count + (std::ssize(problem.workflow().tasks) * 2000)};
    const std::int64_t per_core = memory_per_core(platform).count;
    each.memory =
        std::min(each.memory, Bytes{std::max(per_core * peak.cores, peak.memory.count + own.count)});
    option.size_flags.push_back(memory_flag(each.memory));
  }
  for (Node& node : platform.nodes) node.capacity = {peak.cores, each.memory, node.capacity.gpus};
  option.size_flags.insert(option.size_flags.end(),
                           {"--ntasks-per-node=1", fmt::format("--cpus-per-task={}", peak.cores)});
}

}  // namespace weft::slurm
