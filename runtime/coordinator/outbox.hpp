#pragma once

#include <map>

#include "runtime/fleet/agents.hpp"

namespace weft {

/// Gathers the orders of one decision, so that each agent gets them in one message.
class Outbox {
 public:
  wire::Orders& orders_for(NodeId node) { return *messages_[node].mutable_orders(); }
  /// The node is lost, so its next agent or incarnation begins afresh.
  void drop(NodeId node) {
    messages_.erase(node);
    reports_taken_.erase(node);
  }
  /// An agent keeps its reports of attempts until later orders say that they are recorded.
  void count_reports(NodeId node, std::size_t count) { reports_taken_[node] += count; }
  /// The record of results must have been written.
  void send_all(Agents& agents, Seconds now) {
    for (auto& [node, message] : std::exchange(messages_, {})) {
      message.mutable_orders()->set_time(now.count());
      message.mutable_orders()->set_recorded_reports(reports_taken_[node]);
      agents.send(node, message);
    }
  }

 private:
  std::map<NodeId, wire::ToAgent> messages_;
  std::map<NodeId, std::uint64_t> reports_taken_;
};

}  // namespace weft
