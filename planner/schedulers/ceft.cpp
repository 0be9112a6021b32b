#include "weft/schedulers/critical_paths.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// Constrained Earliest Finish Time (Khan, 2012).
Schedule schedule_ceft(const Costs& costs) {
  Placement placement(costs);
  for (const Chain group : constrained_critical_paths(costs)) placement.place_for_earliest_finish(group);
  return std::move(placement).take();
}

}  // namespace weft
