#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/schedulers.hpp"

namespace weft {

/// CEFT's groups placed with PEFT's table: our reconstruction of CoPEFT (Mamani-Aliaga, 2018).
Schedule schedule_copeft(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  return place_in_order(costs, constrained_critical_paths(costs), &optimistic);
}

}  // namespace weft
