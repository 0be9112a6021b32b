#pragma once

#include "planner/schedulers/cost_table.hpp"
#include "planner/schedulers/paths.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Keeping two tasks together takes away the choice of a node for each. So it must save a transfer that is
/// over three times as long as the child, and longer than those from the child's other parents.
bool is_worth_grouping(TaskId parent, TaskId child, const Costs& costs);

/// Places the groups in order, as PEFTC and CoPEFT do. The optimistic cost table assumes that a task's child
/// can follow it to any node for free. Once another parent of that child has a node, that is no longer so,
/// and the remaining cost here includes bringing the two parents' data together.
Schedule place_groups(const Costs& costs, const Paths& groups, const CostTable& optimistic);

}  // namespace weft
