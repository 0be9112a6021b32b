#include "planner/schedulers/cost_table.hpp"

#include <algorithm>
#include <numeric>

#include "planner/schedulers/placement/prefetch.hpp"

namespace weft {

CostTable::CostTable(const Costs& costs)
    : width_(costs.kinds().size()),
      table_(costs.graph().vertex_count() * width_),
      means_(costs.graph().vertex_count()) {}

template <class PassUp>
void CostTable::fill(const Costs& costs, PassUp pass_up) {
  constexpr std::size_t kFetchedAhead = 3;
  const double* node_counts = costs.kinds().node_counts().data();
  std::vector<Seconds> from_start(width_);
  const std::vector<TaskId>& order = costs.graph().order();
  for (std::size_t position = order.size(); position-- > 0;) {
    const TaskId task = order[position];
    for (const Edge& soon : costs.graph().parents(order[position - std::min(position, kFetchedAhead)]))
      prefetch_all(row(soon.parent));
    const Seconds* own = row_to_fill(task);
    const RunTimes run_times = costs.run_times(task);
    for (std::size_t kind = 0; kind < from_start.size(); ++kind)
      from_start[kind] = own[kind] + run_times[kind];
    means_[task] = std::transform_reduce(own, own + width_, node_counts, Seconds{0}) / costs.node_count();
    pass_up(task, std::span(from_start));
  }
}

template <class Counts>
void CostTable::fill_optimistically(const Costs& costs, Counts counts) {
  fill(costs, [&](TaskId task, std::span<const Seconds> from_start) {
    // A parent either keeps the task on its own node, or pays the transfer to the task's best one.
    const Seconds best_anywhere = std::reduce(from_start.begin(), from_start.end(), kNever,
                                              [](Seconds a, Seconds b) { return sooner(a, b); });
    for (const Edge& edge : costs.graph().parents(task)) {
      if (!counts(edge)) continue;
      const Seconds moved = best_anywhere + costs.mean_transfer_time(edge);
      Seconds* parent = row_to_fill(edge.parent);
      for (std::size_t kind = 0; kind < from_start.size(); ++kind) {
        parent[kind] = later(parent[kind], sooner(from_start[kind], moved));
      }
    }
  });
}

PerTask<Seconds> CostTable::means_from_start(const Costs& costs) const {
  PerTask<Seconds> means = means_;
  for (const TaskId vertex : means.ids()) means[vertex] += costs.mean_run_time(vertex);
  return means;
}

CostTable CostTable::optimistic(const Costs& costs) {
  CostTable table(costs);
  table.fill_optimistically(costs, [](const Edge&) { return true; });
  return table;
}

CostTable CostTable::optimistic(const Costs& costs, const std::function<bool(const Edge&)>& counts) {
  CostTable table(costs);
  table.fill_optimistically(costs, counts);
  return table;
}

CostTable CostTable::pessimistic(const Costs& costs) {
  CostTable table(costs);
  table.fill(costs, [&](TaskId task, std::span<Seconds> from_start) {
    std::ranges::replace(from_start, kNever, -kNever);
    // The worst is the task's worst node after a transfer, except for a parent on that very node.
    const std::size_t worst = std::ranges::max_element(from_start) - from_start.begin();
    const Seconds worst_time = from_start[worst];
    if (costs.kinds().node_counts()[worst] == 1) from_start[worst] = -kNever;
    const Seconds next_worst_time = std::ranges::max(from_start);
    for (const Edge& edge : costs.graph().parents(task)) {
      const Seconds transfer = costs.mean_transfer_time(edge);
      Seconds* parent = table.row_to_fill(edge.parent);
      const Seconds on_worst = std::max({parent[worst], worst_time, next_worst_time + transfer});
      for (std::size_t kind = 0; kind < from_start.size(); ++kind)
        parent[kind] = std::max(parent[kind], worst_time + transfer);
      parent[worst] = on_worst;
    }
  });
  return table;
}

}  // namespace weft
