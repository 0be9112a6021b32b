#pragma once

#include "planner/engine/dispatch/dispatcher.hpp"
#include "planner/engine/policies/node_loads.hpp"

namespace weft::engine {

/// Follows the plan while it holds. Once the run is off plan, idle nodes steal work from busy ones, and the
/// rest of the run is planned again.
class AdaptivePolicy final : public DispatchPolicy {
 public:
  AdaptivePolicy(EngineState& state, Placer& placer, ReadyTasks& ready)
      : DispatchPolicy(state), placer_(&placer), ready_(&ready) {}

  void dispatch(Dispatcher& dispatcher, Seconds now) override;
  void on_node_served(NodeId node, Seconds now) override;
  bool moves_tasks() const override { return true; }
  bool adopts_replans() const override { return true; }
  bool has_backlog() const override { return !loads_.backlogged().empty(); }

 private:
  struct StealCandidate {
    TaskId task;
    Slot slot;
  };

  bool waits_for(TaskId awaited, TaskId task, NodeId node, Seconds now) const override;
  bool expects_gang(TaskId gang, Seconds now) const override;

  /// Before a node that has slowed down starts a task, this offers the task to idle nodes.
  void relieve_slow_nodes(Seconds now);
  void steal_work(Dispatcher& dispatcher, Seconds now);
  void steal(const StealCandidate& candidate);
  std::optional<StealCandidate> best_steal_for(NodeId idle, Seconds now);
  /// The most urgent of the busy node's tasks that would end sooner on the idle one.
  std::optional<StealCandidate> first_steal_from(NodeId busy, NodeId idle, Seconds now);
  /// Empty unless the task would end clearly sooner on the idle node. `wait` is how long it would wait for
  /// room where it is.
  std::optional<Slot> better_slot(TaskId task, Seconds wait, NodeId idle, Seconds now);
  /// How much longer the task's outputs would take up links if it wrote them on this node.
  Seconds added_sending(TaskId task, NodeId node) const;

  Placer* placer_;
  ReadyTasks* ready_;
  /// The fastest idle node comes first.
  NodeLoads loads_;
  /// The next search for work starts after this node.
  NodeId last_searched_{};
};

}  // namespace weft::engine
