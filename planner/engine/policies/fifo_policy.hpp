#pragma once

#include "planner/engine/dispatch/dispatcher.hpp"
#include "planner/engine/policies/node_loads.hpp"

namespace weft::engine {

/// Ignores the plan. The task that has been ready longest goes to the node that has been idle longest.
class FifoPolicy final : public DispatchPolicy {
 public:
  FifoPolicy(EngineState& state, Placer& placer, ReadyTasks& ready)
      : DispatchPolicy(state), placer_(&placer), ready_(&ready) {}

  void dispatch(Dispatcher& dispatcher, Seconds now) override;
  void on_node_served(NodeId node, Seconds now) override;
  bool moves_tasks() const override { return true; }
  bool adopts_replans() const override { return false; }
  bool has_backlog() const override { return !loads_.backlogged().empty(); }

 private:
  bool waits_for(TaskId /*awaited*/, TaskId /*task*/, NodeId /*node*/, Seconds /*now*/) const override {
    return false;
  }
  bool expects_gang(TaskId /*gang*/, Seconds /*now*/) const override { return false; }

  Placer* placer_;
  ReadyTasks* ready_;
  NodeLoads loads_;
};

}  // namespace weft::engine
