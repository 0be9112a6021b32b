#include "slurm/sizing/candidates.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

/// What a job asks of each of its nodes. An empty value means all of it.
struct Share {
  std::optional<int> cores;
  std::optional<Bytes> memory;
  std::optional<Bytes> memory_per_core;

  Resources of(const Node& node, int cores_there) const {
    if (!memory_per_core) return {cores_there, memory.value_or(node.capacity.memory)};
    return {cores_there,
            {std::min(memory_per_core->count, kUnlimitedMemory.count / cores_there) * cores_there}};
  }
};

/// Gives whole nodes, unless the user sized the job or the partition gives no job that much.
Share share_for(const Request& request, const Partition& partition, const std::vector<NodeRecord>& members) {
  const auto exceeds = [&](const Resources& limit) {
    return std::ranges::any_of(members,
                               [&](const NodeRecord& record) { return !limit.covers(record.node.capacity); });
  };
  Share share{request.cores_per_node, request.memory_per_node, request.memory_per_core};
  if (share.memory == Bytes{}) share.memory.reset();
  const int most_cores = partition.max_cores_per_node.value_or(limits::kCores);
  if (!share.cores && exceeds({most_cores, kUnlimitedMemory, limits::kCores})) share.cores = most_cores;
  if (request.names_memory) return share;
  if (request.cores_per_node) {
    share.memory = partition.default_memory_per_node;
    share.memory_per_core = partition.default_memory_per_core;
  } else if (const Bytes most = partition.max_memory_per_node.value_or(kUnlimitedMemory);
             exceeds({limits::kCores, most, limits::kCores})) {
    share.memory = most;
  }
  return share;
}

/// Says why the job cannot have this node, if it cannot.
std::optional<std::string> objection_to(const NodeRecord& record, const Request& request,
                                        const Share& share) {
  const Node& node = record.node;
  const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
  if (request.excluded_nodes.contains(node.name)) return "is excluded by --exclude";
  if (!request.admits(node)) return "does not meet --constraint";
  if (!record.is_usable() && !is_named && request.unfollowed_flag != "reservation")
    return "is in state " + record.state;
  Resources asked = share.of(node, share.cores.value_or(node.capacity.cores));
  asked.gpus = request.gpus_per_node.value_or(0);
  if (!node.capacity.covers(asked)) return "has less than the " + to_text(asked) + " that the job asks for";
  return std::nullopt;
}

}  // namespace

Candidates::Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request)
    : partition(std::move(in_partition)) {
  std::vector<NodeRecord> own = records;
  std::erase_if(own, [&](const NodeRecord& record) { return record.partition != partition.name; });
  const Share share = share_for(request, partition, own);
  takes_whole = !share.cores;

  std::string example = own.empty() ? "it has none" : "";
  for (NodeRecord& record : own) {
    Node& node = record.node;
    members.push_back(node.name);
    const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
    if (const auto objection = objection_to(record, request, share)) {
      if (record.is_usable() || example.empty()) example = node.name + " " + *objection;
      if (is_named) throw InputError("--nodelist: " + node.name + " " + *objection);
    } else if (is_named || platform.nodes.size() < limits::kNodes) {
      // How --ntasks falls on the nodes is not known, so any of a node's cores may be the job's.
      const int cores = request.cores_per_node && request.total_cores
                            ? std::min(node.capacity.cores, *request.total_cores)
                            : share.cores.value_or(node.capacity.cores);
      node.capacity = {cores, std::min(share.of(node, cores).memory, node.capacity.memory),
                       request.gpus_per_node.value_or(node.capacity.gpus)};
      if (!record.is_idle()) busy[node.name] = record.state == "mix" ? record.free : Resources{.cores = 0};
      node.tariff = partition.tariff;
      platform.nodes.add(std::move(node));
    }
  }
  if (platform.nodes.empty()) {
    throw InputError(fmt::format("no node of partition '{}' can take this job: {}", partition.name, example));
  }
}

}  // namespace weft::slurm
