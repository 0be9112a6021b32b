#include "weft/schedulers/critical_paths.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// CEFT's groups placed with PEFT's table: our reconstruction of CoPEFT (Mamani-Aliaga, 2018).
Schedule schedule_copeft(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  Placement placement(costs);
  const Paths groups = constrained_critical_paths(costs);
  for (std::size_t group = 0; group < groups.size(); ++group)
    placement.place_for_best_outlook(groups[group], optimistic);
  return std::move(placement).take();
}

}  // namespace weft
