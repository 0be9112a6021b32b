#pragma once

#include <set>

#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

/// Which nodes have a core to spare, and which have tasks that wait.
class NodeLoads {
 public:
  /// Each has the key that it got when it became idle, and the lowest comes first.
  using IdleNodes = std::set<std::pair<double, NodeId>>;

  /// Call this when the node has started all that it can. It counts as idle only if it `takes_work`.
  void update(const EngineState& state, NodeId node, bool takes_work, double key);
  const IdleNodes& idle() const { return idle_; }
  /// The nodes with tasks that wait for room or for data.
  const std::set<NodeId>& backlogged() const { return backlogged_; }

 private:
  IdleNodes idle_;
  PerNode<std::optional<double>> keys_;
  std::set<NodeId> backlogged_;
};

/// What is free on the node, less what its queued tasks will take.
Resources spare_room_on(const EngineState& state, NodeId node);

}  // namespace weft::engine
