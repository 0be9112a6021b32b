#include "planner/engine/staging/replica_table.hpp"

#include <algorithm>
#include <utility>

namespace weft::engine {

ReplicaTable::ReplicaTable(const Costs& costs)
    : costs_(&costs), files_(costs.workflow().files.size()), traffic_(costs.node_count()) {}

ReplicaTable::State ReplicaTable::state(FileId file, NodeId node) const {
  if (is_written(file) && files_[file].holders.front() == node) return State::here;
  const auto transfer = transfers_.find(key(file, node));
  return transfer == transfers_.end() ? State::absent : transfer->second.state;
}

Seconds ReplicaTable::time_alone(FileId file, NodeId from, NodeId to) const {
  return costs_->network().wire(from, to).time_for({1, static_cast<double>(size(file).count)});
}

NodeId ReplicaTable::best_source(FileId file, NodeId node) const {
  constexpr std::size_t kNewestConsidered = 16;
  const std::span<const NodeId> holders = files_[file].holders;
  if (holders.size() == 1 || costs_->model() == CostModel::classic) return holders.front();
  return *std::ranges::min_element(
      holders.last(std::min(holders.size(), kNewestConsidered)), {},
      [&](NodeId from) { return time_alone(file, from, node) * (1 + traffic_[from].long_outgoing); });
}

Seconds ReplicaTable::time_to_bring(FileId file, NodeId node, const PerNode<double>& link_slowdowns,
                                    Seconds now) const {
  const State present = state(file, node);
  if (present == State::here) return Seconds{0};
  const Transfer* const coming = present == State::coming ? &transfers_.at(key(file, node)) : nullptr;
  const NodeId from = coming == nullptr ? best_source(file, node) : coming->from;
  const Seconds alone = time_alone(file, from, node) * std::max(link_slowdowns[from], link_slowdowns[node]);
  const bool is_shared = costs_->model() == CostModel::real;
  if (coming == nullptr) return alone * (is_shared ? 1 + traffic_[from].long_outgoing : 1);
  const int senders = is_shared ? std::max(traffic_[from].long_outgoing, 1) : 1;
  return later(Seconds{0}, (alone * senders) - (now - coming->started));
}

Seconds ReplicaTable::link_time_to_bring(FileId file, NodeId node, const PerNode<double>& link_slowdowns,
                                         Seconds now) const {
  const State present = state(file, node);
  const Seconds time = time_to_bring(file, node, link_slowdowns, now);
  if (present == State::here || costs_->model() == CostModel::classic) return time;
  if (present == State::coming) return time / std::max(traffic_[source(file, node)].long_outgoing, 1);
  return time / (1 + traffic_[best_source(file, node)].long_outgoing);
}

bool ReplicaTable::takes_long(FileId file, NodeId from, NodeId to) const {
  constexpr double kBriefSeconds = 0.01;
  return static_cast<double>(size(file).count) * costs_->network().wire(from, to).seconds_per_byte >
         kBriefSeconds;
}

std::optional<NodeId> ReplicaTable::bottleneck(FileId file, NodeId node) const {
  // A second long transfer fills the link when the first one's source is shared.
  constexpr int kMostLongIn = 2;
  constexpr int kMostIn = 32;
  // So a file that many read spreads as a tree, and a sender has few files open.
  constexpr int kMostLongOut = 4;
  constexpr int kMostOut = 128;
  if (costs_->model() == CostModel::classic) return std::nullopt;
  const NodeId from = best_source(file, node);
  const bool is_long = takes_long(file, from, node);
  const Traffic& in = traffic_[node];
  const Traffic& out = traffic_[from];
  if (in.incoming >= kMostIn || (is_long && in.long_incoming >= kMostLongIn)) return node;
  if (out.outgoing >= kMostOut || (is_long && out.long_outgoing >= kMostLongOut)) return from;
  return std::nullopt;
}

std::vector<NodeId> ReplicaTable::fetchers_from(NodeId source) const {
  std::vector<NodeId> fetchers;
  for (const auto& [name, transfer] : transfers_) {
    if (transfer.state == State::coming && transfer.from == source)
      fetchers.push_back(static_cast<NodeId>(name & UINT32_MAX));
  }
  sort_and_drop_repeats(fetchers);
  return fetchers;
}

std::vector<FileId> ReplicaTable::files_on(NodeId node) const {
  std::vector<FileId> held;
  for (const FileId file : files_.ids()) {
    if (std::ranges::count(files_[file].holders, node) > 0) held.push_back(file);
  }
  return held;
}

void ReplicaTable::add_original(FileId file, NodeId node, Bytes size) { files_[file] = {size, {node}}; }

StartTransfer ReplicaTable::start_transfer(FileId file, NodeId node, Seconds now) {
  const NodeId from = best_source(file, node);
  const bool is_long = takes_long(file, from, node);
  travelling_.insert(file);
  ++traffic_[from].outgoing;
  ++traffic_[node].incoming;
  traffic_[node].long_incoming += is_long ? 1 : 0;
  traffic_[from].long_outgoing += is_long ? 1 : 0;
  Transfer& transfer = transfers_[key(file, node)];
  transfer = {State::coming,
              is_long,
              transfer.failures,
              from,
              traffic_[from].long_sent,
              traffic_[node].long_received,
              now};
  return {file, from, node, size(file)};
}

void ReplicaTable::free_links(FileId file, NodeId node, const Transfer& transfer) {
  Traffic& out = traffic_[transfer.from];
  Traffic& in = traffic_[node];
  travelling_.erase(travelling_.find(file));
  --in.incoming;
  --out.outgoing;
  if (!transfer.is_long) return;
  --in.long_incoming;
  ++in.long_received;
  --out.long_outgoing;
  ++out.long_sent;
}

std::optional<Delivery> ReplicaTable::end_transfer(FileId file, NodeId node, bool succeeded, Seconds now) {
  constexpr int kTries = 3;
  Transfer& transfer = transfers_.at(key(file, node));
  const Traffic& out = traffic_[transfer.from];
  const Traffic& in = traffic_[node];
  const int met = std::max(out.long_sent - transfer.long_sent_before + out.long_outgoing,
                           in.long_received - transfer.long_received_before + in.long_incoming);
  free_links(file, node, transfer);
  if (!succeeded) {
    transfer.state =
        transfer.is_source_lost || ++transfer.failures < kTries ? State::absent : State::undeliverable;
    return std::nullopt;
  }
  transfer.state = State::here;
  files_[file].holders.push_back(node);
  const Seconds alone = time_alone(file, transfer.from, node);
  return Delivery{transfer.from, now - transfer.started, alone, alone * std::max(met, 1)};
}

std::vector<NodeId> ReplicaTable::remove(FileId file) {
  for (const NodeId holder : files_[file].holders) transfers_.erase(key(file, holder));
  return std::exchange(files_[file].holders, {});
}

bool ReplicaTable::drop_copy(FileId file, NodeId node) {
  if (std::erase(files_[file].holders, node) == 0) return false;
  transfers_.erase(key(file, node));
  return true;
}

void ReplicaTable::restore_copy(FileId file, NodeId node) {
  files_[file].holders.push_back(node);
  transfers_[key(file, node)] = {State::here};
}

std::vector<FileId> ReplicaTable::lose(NodeId node) {
  for (auto entry = transfers_.begin(); entry != transfers_.end();) {
    auto& [name, transfer] = *entry;
    const auto file = static_cast<FileId>(name >> 32U);
    const bool is_to_node = name == key(file, node);
    transfer.is_source_lost |= transfer.from == node;
    if (is_to_node && transfer.state == State::coming) free_links(file, node, transfer);
    entry = is_to_node ? transfers_.erase(entry) : std::next(entry);
  }
  std::vector<FileId> held = files_on(node);
  for (const FileId file : held) drop_copy(file, node);
  return held;
}

}  // namespace weft::engine
