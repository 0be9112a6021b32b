#pragma once

#include <map>

#include "runtime/fleet/agents.hpp"

namespace weft {

/// Gathers the orders of one decision, so that each agent gets them in one message.
class Outbox {
 public:
  wire::Orders& orders_for(NodeId node) { return *messages_[node].mutable_orders(); }
  void drop(NodeId node) { messages_.erase(node); }
  void send_all(Agents& agents, Seconds now) {
    for (auto& [node, message] : std::exchange(messages_, {})) {
      message.mutable_orders()->set_time(now.count());
      agents.send(node, message);
    }
  }

 private:
  std::map<NodeId, wire::ToAgent> messages_;
};

}  // namespace weft
