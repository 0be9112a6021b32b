#pragma once

#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A solution as the search encodes it: an order of the tasks, and a node for each.
struct Assignment {
  /// Takes the order from the schedule's start times.
  static Assignment of(const Schedule& schedule, const Costs& costs);

  /// Decodes it: each task, in order, goes into the first gap on its node.
  Schedule to_schedule(const Costs& costs) const;

  /// This holds every vertex, parents first.
  std::vector<TaskId> order;
  PerTask<NodeId> nodes;
};

/// Starts from the task that ends last, and follows the parent whose data arrives last back to an entry task.
/// The result has the entry task first.
std::vector<TaskId> critical_path_of(const Schedule& schedule, const Costs& costs);

}  // namespace weft
