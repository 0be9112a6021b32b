#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"
#include "weft/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// The ready child with the largest rank plus transfer time.
std::optional<TaskId> next_in_cluster(TaskId last, const Costs& costs, const PerTask<Seconds>& ranks,
                                      const RankedFrontier& frontier) {
  std::optional<TaskId> best;
  Seconds largest{0};
  for (const Edge* edge : costs.graph().children(last)) {
    const Seconds weight = ranks[edge->child] + costs.mean_transfer_time(*edge);
    if (frontier.is_ready(edge->child) && (!best || clearly_less(largest, weight))) {
      best = edge->child;
      largest = weight;
    }
  }
  return best;
}

}  // namespace

/// PEFT placing clusters of tasks: our reconstruction of PEFTC (Mamani-Aliaga, 2018).
Schedule schedule_peftc(const Costs& costs) {
  const OptimisticCosts optimistic(costs);
  RankedFrontier frontier(costs.graph(), optimistic.ranks());
  Placement placement(costs);
  std::vector<TaskId> cluster;
  while (auto task = frontier.best()) {
    cluster.clear();
    for (; task; task = next_in_cluster(*task, costs, optimistic.ranks(), frontier)) {
      frontier.take(*task);
      cluster.push_back(*task);
    }
    placement.place_for_best_outlook(cluster, optimistic);
  }
  return std::move(placement).take();
}

}  // namespace weft
