#include "weft/schedulers/optimistic_costs.hpp"

#include <algorithm>
#include <numeric>

namespace weft {

OptimisticCosts::OptimisticCosts(const Costs& costs)
    : node_count_(costs.node_count()), table_(costs.task_count() * node_count_), ranks_(costs.task_count()) {
  const auto row_of = [&](TaskId task) {
    return std::span(table_).subspan(index_of(task) * node_count_, node_count_);
  };
  std::vector<Seconds> from_start(node_count_);
  const std::vector<TaskId>& order = costs.graph().order();
  for (std::size_t position = order.size(); position-- > 0;) {
    const TaskId task = order[position];
    const auto row = row_of(task);
    ranks_[task] = std::accumulate(row.begin(), row.end(), Seconds{0}) / node_count_;

    // A parent either keeps the task on its own node, or pays the transfer to the task's best one.
    std::ranges::transform(row, costs.run_times(task), from_start.begin(), std::plus());
    const Seconds best_anywhere = std::ranges::min(from_start);
    for (const Edge& edge : costs.graph().parents(task)) {
      const Seconds moved = best_anywhere + costs.mean_transfer_time(edge);
      const auto parent_row = row_of(edge.parent);
      for (std::size_t node = 0; node < node_count_; ++node) {
        parent_row[node] = std::max(parent_row[node], std::min(from_start[node], moved));
      }
    }
  }
}

}  // namespace weft
