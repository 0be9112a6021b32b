#pragma once

#include "weft/model/costs.hpp"
#include "weft/model/saved_plan.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Its nodes and its order, with today's times. A task that it has no fit node for goes where it ends
/// soonest.
Plan follow(const SavedPlan& saved, const Costs& costs);

}  // namespace weft
