#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/schedulers.hpp"

namespace weft {

/// Predict Earliest Finish Time (Arabnejad and Barbosa, 2014).
Schedule schedule_peft(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  return place_in_order(costs, Paths(in_rank_order(costs.graph(), optimistic.means())), &optimistic);
}

}  // namespace weft
