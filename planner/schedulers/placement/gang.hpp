#pragma once

#include <vector>

#include "planner/schedulers/placement/node_timelines.hpp"

namespace weft {

/// Where and when a task that spans several nodes runs.
struct Gang {
  Slot slot;
  /// The nodes besides the slot's own.
  std::vector<NodeId> partners;
};

/// A scheduler chooses the first node as it does for any task, and this adds the partners that let the task
/// finish earliest. The result may start and end later than `first`. If there are too few nodes, it is
/// `first` with no partners.
Gang find_gang(TaskId task, const Slot& first, const NodeTimelines& timelines, const Costs& costs);

}  // namespace weft
