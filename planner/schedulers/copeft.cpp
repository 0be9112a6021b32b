#include "weft/schedulers/critical_paths.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// CEFT's groups placed with PEFT's table: our reconstruction of CoPEFT (Mamani-Aliaga, 2018).
Schedule schedule_copeft(const Costs& costs) {
  const OptimisticCosts optimistic(costs);
  Placement placement(costs);
  for (const Chain group : constrained_critical_paths(costs))
    placement.place_for_best_outlook(group, optimistic);
  return std::move(placement).take();
}

}  // namespace weft
