#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/group_placement.hpp"
#include "planner/schedulers/schedulers.hpp"

namespace weft {

/// Constrained critical paths placed with PEFT's table: our reconstruction of CoPEFT (Mamani-Aliaga, 2018).
/// CEFT visits the paths in turn, whereas this takes the one with the most left to do.
Schedule schedule_copeft(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  const Paths paths = critical_paths(costs);
  PerTask<std::optional<TaskId>> next_on_path(costs.graph().vertex_count());
  for (std::size_t path = 0; path < paths.size(); ++path) {
    for (std::size_t step = 1; step < paths[path].size(); ++step) {
      const auto [parent, child] = std::pair(paths[path][step - 1], paths[path][step]);
      if (is_worth_grouping(parent, child, costs)) next_on_path[parent] = child;
    }
  }
  RankedFrontier frontier(costs.graph(), optimistic.means_from_start(costs));
  Paths groups;
  while (auto task = frontier.best()) {
    groups.start_new();
    for (; task && frontier.is_ready(*task); task = next_on_path[*task]) {
      frontier.take(*task);
      groups.extend(*task);
    }
  }
  return place_groups(costs, groups, optimistic);
}

}  // namespace weft
