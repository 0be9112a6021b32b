#pragma once

#include "planner/engine/dispatch/dispatcher.hpp"

namespace weft::engine {

/// Each node runs its planned tasks in their planned order.
class FixedPolicy final : public DispatchPolicy {
 public:
  using DispatchPolicy::DispatchPolicy;

  void dispatch(Dispatcher& dispatcher, Seconds now) override { dispatcher.serve_dirty_nodes(now); }
  void on_node_served(NodeId /*node*/, Seconds /*now*/) override {}
  bool moves_tasks() const override { return false; }
  bool adopts_replans() const override { return false; }
  bool has_backlog() const override { return false; }

 private:
  bool waits_for(TaskId /*awaited*/, TaskId /*task*/, NodeId /*node*/, Seconds /*now*/) const override {
    // With branches, the task that it would wait for may itself be waiting for this one.
    return state().graph().is_plain();
  }
  bool expects_gang(TaskId /*gang*/, Seconds /*now*/) const override { return true; }
};

}  // namespace weft::engine
