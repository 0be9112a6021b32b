#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/schedulers.hpp"

namespace weft {

/// Heterogeneous Earliest Finish Time (Topcuoglu, Hariri and Wu, 2002).
Schedule schedule_heft(const Costs& costs) {
  return place_in_order(costs, Paths(in_rank_order(costs.graph(), upward_ranks(costs))));
}

}  // namespace weft
