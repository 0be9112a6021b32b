#include "weft/schedulers/critical_paths.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// Constrained Earliest Finish Time (Khan, 2012).
Schedule schedule_ceft(const Costs& costs) {
  Placement placement(costs);
  const Paths groups = constrained_critical_paths(costs);
  for (std::size_t group = 0; group < groups.size(); ++group)
    placement.place_for_earliest_finish(groups[group]);
  return std::move(placement).take();
}

}  // namespace weft
