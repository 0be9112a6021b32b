#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/placement.hpp"
#include "weft/schedulers/schedulers.hpp"
#include "weft/schedulers/tolerance.hpp"

namespace weft {

/// The baseline, blind to speed: the task ready longest goes to the node idle longest.
Schedule schedule_fifo(const Costs& costs) {
  // Minus the time at which it becomes ready, so that the earliest ranks highest.
  PerTask<Seconds> ranks(costs.task_count());
  RankedFrontier frontier(costs.graph(), ranks);
  Placement placement(costs);
  while (const auto task = frontier.best()) {
    NodeId idlest{};
    Seconds idle_since = kNever;
    for (const NodeId node : costs.nodes()) {
      if (!costs.can_run(*task, node)) continue;
      if (const Seconds since = placement.timeline(node).free_from(costs.needs(*task));
          clearly_less(since, idle_since)) {
        idlest = node;
        idle_since = since;
      }
    }
    placement.place(*task, idlest, idle_since);
    for (const Edge* edge : costs.graph().children(*task)) {
      ranks[edge->child] = std::min(ranks[edge->child], -placement.slot(*task).end);
    }
    frontier.take(*task);
  }
  return std::move(placement).take();
}

}  // namespace weft
