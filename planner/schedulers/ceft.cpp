#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/schedulers.hpp"

namespace weft {

/// Constrained Earliest Finish Time (Khan, 2012).
Schedule schedule_ceft(const Costs& costs) {
  return place_in_order(costs, constrained_critical_paths(costs));
}

}  // namespace weft
