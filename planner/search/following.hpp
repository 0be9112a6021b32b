#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/saved_plan.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Where and when some of the tasks were to start.
struct Outline {
  explicit Outline(const Costs& costs) : nodes(costs.task_count()), ranks(costs.graph().vertex_count()) {}

  PerTask<std::optional<NodeId>> nodes;
  /// The highest comes first.
  PerTask<Seconds> ranks;
};

/// A task that has no node goes where it ends soonest among `others`, if one of them can hold it.
Schedule fill_in(const Outline& outline, const Costs& costs, std::span<const NodeId> others);

/// Its nodes and its order, with today's times. A task that it has no fit node for keeps to its nodes too.
Plan follow(const SavedPlan& saved, const Costs& costs);

}  // namespace weft
