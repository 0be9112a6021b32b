#include "slurm/sizing/job_size.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "slurm/sizing/node_lists.hpp"

namespace weft::slurm {
namespace {

std::int64_t whole_mebibytes(Bytes memory) { return memory.count / Bytes::mebibytes(1).count; }

bool counts_resources(const JobLimits& limits) {
  return std::ranges::any_of(
      limits.all, [](const Limit& limit) { return limit.tres != Tres::job && limit.tres != Tres::node; });
}

/// Says whether a job that got only the largest of these parts, or only the smallest, would fare as it does.
bool any_mix_can_start(const JobLimits& limits, const std::set<Resources>& parts, const JobSize& size) {
  Resources largest = *parts.begin();
  Resources smallest = largest;
  for (const Resources& part : parts) {
    largest = most_of(largest, part);
    smallest = least_of(smallest, part);
  }
  const JobSize most = JobSize::of(size.nodes, largest);
  return parts.size() == 1 ||
         (limits.broken_by(most) == nullptr && limits.most_time(most) == limits.most_time(size) &&
          limits.broken_by(JobSize::of(size.nodes, smallest)) == nullptr);
}

/// Slurm picks nodes first and checks the limits afterwards. It would pick the same ones each time, so the
/// job must keep off nodes that count for more or less than those that were checked.
template <class Part>
void keep_to_checked_size(const Candidates& candidates, const Request& request, AllocationOption& option,
                          Part part_asked_of) {
  option.size = candidates.size_of(option.platform);
  option.avoided = candidates.avoided;
  if (!counts_resources(candidates.limits)) return;
  const auto counted_on = [&](const Node& node) {
    return candidates.counted_part(candidates.hardware.at(node.name), part_asked_of(node));
  };
  std::set<Resources> checked;
  for (const Node& node : option.platform.nodes) checked.insert(counted_on(node));
  if (!any_mix_can_start(candidates.limits, checked, option.size)) checked.clear();
  for (const Node& node : candidates.platform.nodes) {
    if (!checked.contains(counted_on(node)) && !option.platform.find(node.name))
      option.avoided.insert(node.name);
  }
  // Of a range, Slurm would take as many nodes as it can.
  if (request.max_nodes > option.platform.nodes.size()) option.size_flags.emplace_back("--use-min-nodes");
}

}  // namespace

std::string memory_flag(Bytes memory) {
  return fmt::format("--mem={}M", memory == kUnlimitedMemory ? 0 : whole_mebibytes(memory));
}

Resources part_of(const Node& node, const Resources& share, const Request& request) {
  Resources part = node.capacity;
  if (request.leaves_cores()) part.cores = share.cores;
  if (request.leaves_memory()) part.memory = share.memory;
  if (request.memory_per_core) part.memory.count = request.memory_per_core->count * part.cores;
  if (!request.names_gpus) part.gpus = share.gpus;
  return part;
}

AllocationOption job_of_equal_shares(const Candidates& candidates, const Request& request, Platform nodes,
                                     const Resources& share) {
  AllocationOption option{.platform = std::move(nodes)};
  for (Node& node : option.platform.nodes) node.capacity = part_of(node, share, request);
  std::vector<std::string>& flags = option.size_flags;
  if (!request.names_gpus && share.gpus > 0) flags.push_back(fmt::format("--gres=gpu:{}", share.gpus));
  if (request.is_exclusive) flags.emplace_back("--exclusive");
  if (request.leaves_memory() && share.memory != kUnlimitedMemory) flags.push_back(memory_flag(share.memory));
  if (request.leaves_cores())
    flags.insert(flags.end(), {"--ntasks-per-node=1", fmt::format("--cpus-per-task={}", share.cores)});
  if (!candidates.constraint.empty()) flags.push_back("--constraint=" + candidates.constraint);
  keep_to_checked_size(candidates, request, option,
                       [&](const Node& node) { return part_of(node, share, request); });
  return option;
}

AllocationOption job_of_whole_nodes(const Candidates& candidates, const Request& request, Platform nodes,
                                    int gpus_in_use) {
  AllocationOption option{.platform = std::move(nodes)};
  const Resources least = least_capacity_in(option.platform);
  std::vector<std::string>& flags = option.size_flags;
  // A whole node comes with its GPUs. Naming them keeps a job that is not pinned off nodes that have none.
  if (!request.names_gpus && gpus_in_use > 0 && least.gpus >= gpus_in_use)
    flags.push_back(fmt::format("--gres=gpu:{}", gpus_in_use));
  flags.emplace_back("--exclusive");

  const bool takes_all = request.names_memory || (candidates.allows_all_memory && request.leeway.all_memory);
  const bool is_by_core = !takes_all && candidates.partition.max_memory_per_core;
  const std::int64_t per_core = whole_mebibytes(candidates.memory_per_core(option.platform));
  if (is_by_core) {
    flags.push_back(fmt::format("--mem-per-cpu={}M", per_core));
  } else if (!request.names_memory && (takes_all || least.memory != kUnlimitedMemory)) {
    flags.push_back(memory_flag(takes_all ? kUnlimitedMemory : least.memory));
  }
  const auto part_asked_of = [&](const Node& node) {
    Resources part = node.capacity;
    if (!request.names_gpus) part.gpus = candidates.hardware.at(node.name).whole.gpus;
    if (!takes_all) part.memory = is_by_core ? Bytes::mebibytes(per_core * part.cores) : least.memory;
    return part;
  };
  for (Node& node : option.platform.nodes) node.capacity = part_asked_of(node);
  keep_to_checked_size(candidates, request, option, part_asked_of);
  return option;
}

}  // namespace weft::slurm
