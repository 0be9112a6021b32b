#pragma once

#include <span>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Gives the sets of nodes that a plan may be better off with where transfers are slow: the first few of all
/// nodes, by power and as listed, and of the most powerful zones. The smallest come first, and the last has
/// all.
std::vector<std::vector<NodeId>> node_subsets(const Costs& costs);

/// No plan on these nodes ends sooner, as they must do all the work. It is kNever if they cannot hold a task.
Seconds time_for_all_work(std::span<const NodeId> nodes, const Costs& costs);

/// Places the vertices in this order as HEFT does, but on these nodes.
Schedule schedule_among(std::span<const NodeId> nodes, std::span<const TaskId> order, const Costs& costs);

}  // namespace weft
