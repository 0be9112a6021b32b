#pragma once

#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A plan without its times: what the search changes.
struct Assignment {
  /// The order in which the schedule starts its tasks, and their nodes.
  static Assignment of(const Schedule& schedule, const Costs& costs);

  /// Puts each task in its turn into the first gap on its node.
  Schedule to_schedule(const Costs& costs) const;

  /// Every vertex, parents first.
  std::vector<TaskId> order;
  PerTask<NodeId> nodes;
};

/// The task that ends last, after the parent whose data reaches it last, and so on back to an entry.
std::vector<TaskId> critical_path_of(const Schedule& schedule, const Costs& costs);

}  // namespace weft
