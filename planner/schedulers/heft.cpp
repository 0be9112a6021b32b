#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/ranks.hpp"
#include "weft/schedulers/schedulers.hpp"

namespace weft {

/// Heterogeneous Earliest Finish Time (Topcuoglu, Hariri and Wu, 2002).
Schedule schedule_heft(const Costs& costs) {
  Placement placement(costs);
  for (const TaskId task : in_rank_order(costs.graph(), upward_ranks(costs))) {
    placement.place_for_earliest_finish({&task, 1});
  }
  return std::move(placement).take();
}

}  // namespace weft
