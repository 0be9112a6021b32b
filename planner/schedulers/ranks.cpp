#include "planner/schedulers/ranks.hpp"

namespace weft {

PerTask<Seconds> upward_ranks(const Costs& costs) {
  return longest_paths(
      costs.graph(), [&](TaskId task) { return costs.mean_run_time(task); },
      [&](const Edge& edge) { return costs.mean_transfer_time(edge); });
}

PerTask<Seconds> through_ranks(const Costs& costs, const PerTask<Seconds>& upward) {
  PerTask<Seconds> through(upward.size());
  PerTask<Seconds> to_end(upward.size());
  for (const TaskId task : costs.graph().order()) {
    Seconds downward{0};
    for (const Edge& edge : costs.graph().parents(task)) {
      downward = later(downward, to_end[edge.parent] + costs.mean_transfer_time(edge));
    }
    to_end[task] = downward + costs.mean_run_time(task);
    through[task] = downward + upward[task];
  }
  return through;
}

}  // namespace weft
