#include "weft/cluster/candidates.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "weft/model/input_error.hpp"
#include "weft/model/limits.hpp"

namespace weft::slurm {
namespace {

/// What a job asks of each of its nodes. Empty means all of it.
struct Share {
  std::optional<int> cores;
  std::optional<Bytes> memory;
  std::optional<Bytes> memory_per_core;
  std::vector<std::string> flags;

  Resources of(const Node& node, int cores_there) const {
    if (!memory_per_core) return {cores_there, memory.value_or(node.capacity.memory)};
    return {cores_there,
            {std::min(memory_per_core->count, kUnlimitedMemory.count / cores_there) * cores_there}};
  }
};

/// Whole nodes, unless the user sized the job or the partition gives no job that much.
Share share_for(const Request& request, const Partition& partition, const std::vector<NodeRecord>& members) {
  const auto exceeds = [&](const Resources& limit) {
    return std::ranges::any_of(members,
                               [&](const NodeRecord& record) { return !limit.covers(record.node.capacity); });
  };
  Share share{request.cores_per_node, request.memory_per_node, request.memory_per_core};
  if (share.memory == Bytes{}) share.memory.reset();
  if (!share.cores) {
    const int most = partition.max_cores_per_node.value_or(limits::kCores);
    if (exceeds({most, kUnlimitedMemory})) share.cores = most;
    share.flags.push_back(share.cores ? fmt::format("--cpus-per-task={}", most) : "--exclusive");
  }
  if (request.names_memory) return share;
  if (request.cores_per_node) {
    share.memory = partition.default_memory_per_node;
    share.memory_per_core = partition.default_memory_per_core;
    return share;
  }
  const Bytes most = partition.max_memory_per_node.value_or(kUnlimitedMemory);
  if (exceeds({limits::kCores, most})) share.memory = most;
  share.flags.push_back(
      fmt::format("--mem={}M", share.memory.value_or(Bytes{}).count / Bytes::mebibytes(1).count));
  return share;
}

/// Why the job cannot have this node, if it cannot.
std::optional<std::string> objection_to(const NodeRecord& record, const Request& request,
                                        const Share& share) {
  const Node& node = record.node;
  const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
  if (request.excluded_nodes.contains(node.name)) return "is excluded by --exclude";
  if (!request.admits(node)) return "does not meet --constraint";
  if (!record.is_usable() && !is_named && request.unfollowed_flag != "reservation")
    return "is in state " + record.state;
  const Resources asked = share.of(node, share.cores.value_or(node.capacity.cores));
  if (!node.capacity.covers(asked)) return "has less than the " + to_text(asked) + " that the job asks for";
  return std::nullopt;
}

}  // namespace

Candidates::Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request)
    : partition(std::move(in_partition)) {
  std::vector<NodeRecord> members = records;
  std::erase_if(members, [&](const NodeRecord& record) { return record.partition != partition.name; });
  const Share share = share_for(request, partition, members);
  size_flags = share.flags;

  std::string example = "it has none";
  for (NodeRecord& record : members) {
    Node& node = record.node;
    const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
    if (const auto objection = objection_to(record, request, share)) {
      example = node.name + " " + *objection;
      if (is_named) throw InputError("--nodelist: " + example);
    } else if (is_named || platform.nodes.size() < limits::kNodes) {
      // How --ntasks falls on the nodes is not known, so any of a node's cores may be the job's.
      const int cores = request.cores_per_node && request.total_cores
                            ? std::min(node.capacity.cores, *request.total_cores)
                            : share.cores.value_or(node.capacity.cores);
      node.capacity = {cores, std::min(share.of(node, cores).memory, node.capacity.memory)};
      if (!record.is_idle()) busy.insert(node.name);
      platform.nodes.add(std::move(node));
    }
  }
  if (platform.nodes.empty()) {
    throw InputError(fmt::format("no node of partition '{}' can take this job: {}", partition.name, example));
  }
}

}  // namespace weft::slurm
