#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// Predict Earliest Finish Time (Arabnejad and Barbosa, 2014).
Schedule schedule_peft(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  Placement placement(costs);
  for (const TaskId task : in_rank_order(costs.graph(), optimistic.means())) {
    placement.place_for_best_outlook({&task, 1}, optimistic);
  }
  return std::move(placement).take();
}

}  // namespace weft
