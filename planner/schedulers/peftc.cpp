#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/group_placement.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// The ready child with the largest rank plus transfer time.
std::optional<TaskId> next_in_cluster(TaskId last, const Costs& costs, const PerTask<Seconds>& ranks,
                                      const RankedFrontier& frontier) {
  std::optional<TaskId> best;
  Seconds largest{0};
  for (const Arc arc : costs.graph().children(last)) {
    const Seconds weight = ranks[arc.child] + costs.mean_transfer_time(costs.graph().edge(arc));
    if (frontier.is_ready(arc.child) && (!best || clearly_less(largest, weight)) &&
        is_worth_grouping(last, arc.child, costs)) {
      best = arc.child;
      largest = weight;
    }
  }
  return best;
}

}  // namespace

/// PEFT placing clusters of tasks: our reconstruction of PEFTC (Mamani-Aliaga, 2018).
Schedule schedule_peftc(const Costs& costs) {
  const CostTable optimistic = CostTable::optimistic(costs);
  const PerTask<Seconds> ranks = optimistic.means_from_start(costs);
  RankedFrontier frontier(costs.graph(), ranks);
  Paths clusters;
  while (auto task = frontier.best()) {
    clusters.start_new();
    for (; task; task = next_in_cluster(*task, costs, ranks, frontier)) {
      frontier.take(*task);
      clusters.extend(*task);
    }
  }
  return place_groups(costs, clusters, optimistic);
}

}  // namespace weft
