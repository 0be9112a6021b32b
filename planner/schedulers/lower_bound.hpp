#pragma once

#include "weft/model/costs.hpp"

namespace weft {

/// The longest path with each task on its best node and no transfers.
Seconds path_bound(const Costs& costs);
/// The total work over the total speed, counted in cores, memory or GPUs, whichever gives the most.
Seconds work_bound(const Costs& costs);

/// No schedule ends sooner.
inline Seconds makespan_lower_bound(const Costs& costs) {
  return std::max(path_bound(costs), work_bound(costs));
}

}  // namespace weft
