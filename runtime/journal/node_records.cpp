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
  NodeStatus& node = status.nodes[id_in(status.nodes, change.node())];
  const NodeState state = enum_up_to(NodeState::given_back, change.state());
  node.is_former = state == NodeState::given_back;
  if (const auto holding = status.ledger.holdings.find(status.holding_of(node.name));
      node.is_former && holding != status.ledger.holdings.end())
    holding->second.end = status.elapsed;
  node.lost = state == NodeState::lost;
  node.is_quarantined = state == NodeState::quarantined;
  node.pid = change.pid();
  status.count_cores();
  status.incidents.push_back({status.elapsed, node.name + " " + change.why()});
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
                              id_in(status.nodes, transfer.from()),
                              id_in(status.nodes, transfer.to()),
                              {transfer.bytes()},
                              status.elapsed - Seconds(transfer.seconds()),
                              status.elapsed});
  require_fit(!__builtin_add_overflow(status.transferred.count, transfer.bytes(), &status.transferred.count));
}

}  // namespace weft::journal
