#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/saved_plan.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Priorities for the tasks, and nodes for some of them.
struct PartialPlan {
  explicit PartialPlan(const Costs& costs) : nodes(costs.task_count()), ranks(costs.graph().vertex_count()) {}

  PerTask<std::optional<NodeId>> nodes;
  /// The task of highest rank is placed first.
  PerTask<Seconds> ranks;
};

/// List-schedules a partial plan. A task without a node goes where it finishes earliest among `others`, or
/// among all nodes if none of those can hold it.
Schedule complete_plan(const PartialPlan& partial, const Costs& costs, std::span<const NodeId> others);

/// Keeps the saved plan's nodes and order, and computes the times from the current costs. A task that has no
/// usable node in the saved plan goes to one of the plan's other nodes if it can.
Plan follow_saved_plan(const SavedPlan& saved, const Costs& costs);

}  // namespace weft
