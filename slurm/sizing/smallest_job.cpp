#include "slurm/sizing/smallest_job.hpp"

#include <algorithm>

#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "slurm/sizing/unpinning.hpp"

namespace weft::slurm {

NodeChoice smallest_job(const Candidates& candidates, const Request& request) {
  constexpr Seconds kTimeToEndRun{240};
  constexpr Bytes kLeastMemory = Bytes::mebibytes(200);
  const Platform& all = candidates.platform;
  const auto is_idle = [&](const Node& node) { return !candidates.busy.contains(node.name); };

  std::vector<NodeId> nodes = best_first(all, [&](NodeId id) {
    return std::pair(std::ranges::count(request.required_nodes, all.nodes[id].name), is_idle(all.nodes[id]));
  });
  const std::size_t count =
      std::max(request.min_nodes.value_or(candidates.partition.min_nodes), request.required_nodes.size());
  nodes.resize(std::clamp<std::size_t>(count, 1, nodes.size()));

  NodeChoice choice{{.platform = all.subset(nodes)}, candidates.partition};
  choice.is_pinned = std::ranges::all_of(choice.platform.nodes, is_idle) && !request.starts_later &&
                     request.unfollowed_flag.empty() && request.required_nodes.empty();
  choice.pin = pin_among_alike(all, candidates.members, choice.platform, request);
  if (!request.names_time)
    choice.time_limit = std::chrono::ceil<std::chrono::minutes>(
        sooner(later(kTimeToEndRun, request.least_time), candidates.partition.max_time.value_or(kNever)));
  if (request.cores_per_node) return choice;

  const Bytes memory = least_capacity_in(choice.platform).memory;
  if (!request.names_memory && memory != kUnlimitedMemory)
    choice.size_flags.push_back(
        memory_flag(std::min(memory, std::max(memory_per_core(choice.platform), kLeastMemory))));
  choice.size_flags.insert(choice.size_flags.end(), {"--ntasks-per-node=1", "--cpus-per-task=1"});
  return choice;
}

}  // namespace weft::slurm
