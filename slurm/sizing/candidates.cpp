#include "slurm/sizing/candidates.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "slurm/sizing/node_lists.hpp"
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

Share share_for(const Request& request, const Partition& partition) {
  Share share{request.cores_per_node, request.memory_per_node, request.memory_per_core};
  if (share.memory == Bytes{}) share.memory.reset();
  if (request.cores_per_node && !request.names_memory) {
    share.memory = partition.default_memory_per_node;
    share.memory_per_core = partition.default_memory_per_core;
  }
  return share;
}

int cores_for_memory(const Partition& partition, Bytes memory) {
  if (!partition.max_memory_per_core || memory == kUnlimitedMemory) return 1;
  return static_cast<int>(((memory.count - 1) / partition.max_memory_per_core->count) + 1);
}

/// Gives the most that the job could get of a node.
Resources most_of_node(const NodeRecord& record, const Request& request, const Partition& partition,
                       const Share& share) {
  const Resources& has = record.node.capacity;
  int cores = std::min(has.cores, partition.max_cores_per_node.value_or(has.cores));
  if (share.memory_per_core && share.memory_per_core->count > 0)
    cores =
        static_cast<int>(std::clamp<std::int64_t>(has.memory.count / share.memory_per_core->count, 1, cores));
  // How --ntasks falls on the nodes is not known, so any of a node's cores may be the job's.
  if (share.cores) cores = request.total_cores ? std::min(has.cores, *request.total_cores) : *share.cores;
  Bytes memory = std::min(share.of(record.node, cores).memory, has.memory);
  if (!request.names_memory) {
    memory = std::min(memory, partition.max_memory_per_node.value_or(memory));
    if (partition.max_memory_per_core)
      memory = std::min(memory, Bytes{partition.max_memory_per_core->count * cores});
  }
  return {cores, memory, request.gpus_per_node.value_or(has.gpus)};
}

/// Says why the job cannot have this node, if it cannot.
std::optional<std::string> objection_to(const NodeRecord& record, const Request& request,
                                        const Partition& partition, const Share& share) {
  const Node& node = record.node;
  const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
  if (request.excluded_nodes.contains(node.name)) return "is excluded by --exclude";
  if (!request.admits(node)) return "does not meet --constraint";
  if (const std::string lacking = request.resources.lacking_on(node); !lacking.empty())
    return "lacks the " + lacking + " that a task needs";
  if (!record.is_usable() && !is_named && !request.waits_for_nodes &&
      request.unfollowed_flag != "reservation")
    return "is in state " + record.state;
  Resources asked = share.of(node, share.cores.value_or(request.is_exclusive ? node.capacity.cores : 1));
  if (share.memory && request.names_memory)
    asked.cores = std::max(asked.cores, cores_for_memory(partition, asked.memory));
  asked.gpus = request.gpus_per_node.value_or(0);
  if (node.capacity.covers(asked)) return std::nullopt;
  const bool is_raised = asked.cores > share.cores.value_or(1) && !request.is_exclusive;
  return fmt::format("has less than the {} that the job asks for{}", to_text(asked),
                     is_raised ? " under MaxMemPerCPU" : "");
}

}  // namespace

Candidates::Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request)
    : partition(std::move(in_partition)),
      limits(JobLimits::resolve(partition, {})),
      counts_whole_nodes(request.is_exclusive || partition.grants_whole_nodes) {
  const Share share = share_for(request, partition);
  takes_whole = !share.cores;
  fixed_memory_per_core = share.memory_per_core;
  if (request.names_gpus && !request.gpus_per_node) total_gpus = request.total_gpus.value_or(1);

  std::string example;
  for (const NodeRecord& record : records) {
    if (record.partition != partition.name) continue;
    const Node& node = record.node;
    add_member(record);
    const bool is_named = std::ranges::count(request.required_nodes, node.name) > 0;
    if (const auto objection = objection_to(record, request, partition, share)) {
      if (record.is_usable() || example.empty()) example = node.name + " " + *objection;
      if (is_named) throw InputError("--nodelist: " + node.name + " " + *objection);
    } else if (is_named || platform.nodes.size() < weft::limits::kNodes) {
      NodeRecord offered = record;
      offered.node = request.resources.offered_by(node);
      add_candidate(offered, most_of_node(offered, request, partition, share));
    }
  }
  if (platform.nodes.empty()) {
    throw InputError(fmt::format("no node of partition '{}' can take this job: {}", partition.name,
                                 example.empty() ? "it has none" : example));
  }
  if (!request.reservation.empty()) return;
  std::ranges::copy_if(partition.node_names(), std::inserter(in_cloud, in_cloud.end()),
                       [&](const std::string& name) { return !hardware.contains(name); });
}

void Candidates::add_member(const NodeRecord& record) {
  const Node& node = record.node;
  members.push_back(node.name);
  hardware[node.name] = {node.capacity,
                         partition.grants_whole_sockets ? record.cpus_per_socket : record.cpus_per_core};
  if (record.is_stopped_in_cloud) in_cloud.insert(node.name);
}

void Candidates::add_candidate(const NodeRecord& record, const Resources& most) {
  Node node = record.node;
  takes_whole &= most.cores == node.capacity.cores;
  allows_all_memory &= most.memory == node.capacity.memory;
  if (!record.is_idle()) busy[node.name] = record.state == "mix" ? record.free : Resources{.cores = 0};
  node.capacity = most;
  node.tariff = partition.tariff;
  platform.nodes.add(std::move(node));
}

Resources Candidates::counted_part(const Hardware& node, Resources part) const {
  const int asked = std::max(part.cores, cores_for_memory(partition, part.memory));
  const int granted = (asked + node.cores_at_once - 1) / node.cores_at_once * node.cores_at_once;
  const int cores = counts_whole_nodes ? node.whole.cores : std::min(granted, node.whole.cores);
  if (fixed_memory_per_core && part.memory != kUnlimitedMemory)
    part.memory.count = part.memory.count / asked * cores;
  if (total_gpus) part.gpus = 0;
  return {cores, part.memory, counts_whole_nodes ? node.whole.gpus : part.gpus};
}

JobSize Candidates::size_of(const Platform& parts) const {
  JobSize size;
  for (const Node& node : parts.nodes) size.add_node(counted_part(hardware.at(node.name), node.capacity));
  size.gpus = std::max<std::int64_t>(size.gpus, total_gpus.value_or(0));
  return size;
}

Bytes Candidates::memory_per_core(const Platform& nodes) const {
  Bytes least = partition.max_memory_per_core.value_or(kUnlimitedMemory);
  for (const Node& node : nodes.nodes) {
    const Resources& has = hardware.at(node.name).whole;
    least = std::min(least, Bytes{has.memory.count / has.cores});
  }
  return least;
}

Bytes Candidates::median_memory_per_core() const {
  std::vector<Bytes> shares;
  for (const Node& node : platform.nodes) {
    const Resources& has = hardware.at(node.name).whole;
    shares.push_back({has.memory.count / has.cores});
  }
  const auto middle = shares.begin() + ((std::ssize(shares) - 1) / 2);
  std::ranges::nth_element(shares, middle);
  return *middle;
}

Candidates Candidates::without_cloud() const {
  Candidates rest = *this;
  rest.platform = nodes_where(platform, [&](const Node& node) { return !in_cloud.contains(node.name); });
  rest.avoided = std::exchange(rest.in_cloud, {});
  return rest;
}

}  // namespace weft::slurm
