#pragma once

#include "planner/engine/dispatch/dispatch_policy.hpp"
#include "planner/engine/dispatch/throttles.hpp"

namespace weft::engine {

/// Starts the tasks at the front of each node's queue, as far as the node has room and nothing holds them.
class Dispatcher {
 public:
  Dispatcher(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles,
             DispatchPolicy& policy)
      : state_(&state), placer_(&placer), ready_(&ready), throttles_(&throttles), policy_(&policy) {}

  void serve_dirty_nodes(Seconds now);

 private:
  void serve(NodeId node, Seconds now);
  /// For a task that does not fit: how many like it the node runs at once, or zero if the node should not
  /// hold it until there is room.
  int lanes_for_holding(TaskId task, NodeId node) const;
  bool are_partners_free(TaskId task, Seconds now);
  /// Running the task again would change files under their readers.
  bool are_outputs_in_use(TaskId task) const;
  /// If it gives false, it has held or moved the task.
  bool clear_to_start(TaskId task, Seconds now);
  void move_or_defer(TaskId task, Seconds now);
  void start(TaskId task, int lanes, Seconds now);

  EngineState* state_;
  Placer* placer_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  DispatchPolicy* policy_;
};

}  // namespace weft::engine
