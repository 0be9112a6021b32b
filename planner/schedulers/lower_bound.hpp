#pragma once

#include "weft/model/costs.hpp"

namespace weft {

/// The larger of the critical path, each task on its best node, and the total work over the total speed.
Seconds makespan_lower_bound(const Costs& costs);

}  // namespace weft
