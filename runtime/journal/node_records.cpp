#include "runtime/journal/node_records.hpp"

#include "runtime/journal/fitting.hpp"

namespace weft::journal {

Record node_record(NodeId node, NodeState state, const std::string& why, int pid) {
  Record record;
  NodeChanged& change = *record.mutable_node_changed();
  change.set_node(index_of(node));
  change.set_state(static_cast<std::uint32_t>(state));
  change.set_why(why);
  change.set_pid(pid);
  return record;
}

void apply_node_change(const NodeChanged& change, RunStatus& status) {
  NodeStatus& node = status.nodes[node_numbered(change.node(), status)];
  const NodeState state = enum_up_to(NodeState::given_back, change.state());
  status.incidents.push_back({status.elapsed, node.name + " " + change.why()});
  // Its job ends, and another may use the same host.
  if (node.kind == NodeStatus::Kind::further) return;
  node.is_former = state == NodeState::given_back;
  if (const auto holding = status.ledger.holdings.find(status.holding_of(node.name));
      node.is_former && holding != status.ledger.holdings.end())
    holding->second.end = status.elapsed;
  node.lost = state == NodeState::lost;
  node.is_quarantined = state == NodeState::quarantined;
  node.pid = change.pid();
  status.count_cores();
}

Record transfer_record(const std::string& path, NodeId from, NodeId to, Bytes size, Seconds duration) {
  Record record;
  Transferred& transferred = *record.mutable_transferred();
  transferred.set_path(path);
  transferred.set_from(index_of(from));
  transferred.set_to(index_of(to));
  transferred.set_bytes(size.count);
  transferred.set_seconds(duration.count());
  return record;
}

void apply_transfer(const Transferred& transfer, RunStatus& status) {
  status.transfers.push_back({transfer.path(),
                              node_numbered(transfer.from(), status),
                              node_numbered(transfer.to(), status),
                              {transfer.bytes()},
                              status.elapsed - Seconds(transfer.seconds()),
                              status.elapsed});
  require_fit(!__builtin_add_overflow(status.transferred.count, transfer.bytes(), &status.transferred.count));
}

}  // namespace weft::journal
