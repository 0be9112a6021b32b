#include "weft/schedulers/frontier.hpp"

#include "weft/schedulers/tolerance.hpp"

namespace weft {

Frontier::Frontier(const Graph& graph) : graph_(&graph), untaken_parents_(graph.order().size()) {
  for (const TaskId task : untaken_parents_.ids()) untaken_parents_[task] = graph.parents(task).size();
}

RankedFrontier::RankedFrontier(const Graph& graph, const PerTask<Seconds>& ranks)
    : frontier_(graph), ranks_(&ranks) {
  for (const TaskId task : ranks.ids()) {
    if (is_ready(task)) offer(task);
  }
}

void RankedFrontier::offer(TaskId task) { ready_.push({tie_key((*ranks_)[task]), task}); }

std::optional<TaskId> RankedFrontier::best() {
  while (!ready_.empty() && !is_ready(ready_.top().task)) ready_.pop();
  return ready_.empty() ? std::nullopt : std::optional(ready_.top().task);
}

void RankedFrontier::take(TaskId task) {
  frontier_.take(task, [this](TaskId child) { offer(child); });
}

std::vector<TaskId> in_rank_order(const Graph& graph, const PerTask<Seconds>& ranks) {
  std::vector<TaskId> order;
  RankedFrontier frontier(graph, ranks);
  while (const auto task = frontier.best()) {
    frontier.take(*task);
    order.push_back(*task);
  }
  return order;
}

}  // namespace weft
