#include "planner/schedulers/frontier.hpp"

#include <algorithm>

#include "planner/schedulers/tolerance.hpp"

namespace weft {

Frontier::Frontier(const Graph& graph) : graph_(&graph), untaken_parents_(graph.vertex_count()) {
  for (const TaskId task : graph.vertices()) {
    untaken_parents_[task] = static_cast<std::uint32_t>(graph.parents(task).size());
  }
}

std::vector<TaskId> sorted_by_rank(const PerTask<Seconds>& ranks) {
  std::vector<std::pair<std::uint64_t, TaskId>> keyed;
  keyed.reserve(ranks.size());
  for (const TaskId task : ranks.ids()) keyed.emplace_back(~tie_key(ranks[task]), task);
  std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
  std::vector<TaskId> sorted(keyed.size());
  std::ranges::transform(keyed, sorted.begin(), [](const auto& entry) { return entry.second; });
  return sorted;
}

RankedFrontier::RankedFrontier(const Graph& graph, const PerTask<Seconds>& ranks)
    : frontier_(graph), by_rank_(sorted_by_rank(ranks)), position_of_(ranks.size()) {
  for (std::uint32_t position = 0; position < by_rank_.size(); ++position)
    position_of_[by_rank_[position]] = position;
}

std::optional<TaskId> RankedFrontier::best() {
  for (; !late_positions_.empty(); late_positions_.pop()) {
    if (is_ready(by_rank_[late_positions_.top()])) return by_rank_[late_positions_.top()];
  }
  for (; position_ < by_rank_.size(); ++position_) {
    if (is_ready(by_rank_[position_])) return by_rank_[position_];
  }
  return std::nullopt;
}

std::optional<TaskId> RankedFrontier::runner_up() {
  const auto first = best();
  if (!first) return std::nullopt;
  if (late_positions_.empty()) {
    ++position_;
  } else {
    late_positions_.pop();
  }
  const auto second = best();
  late_positions_.push(position_of_[*first]);
  return second;
}

bool RankedFrontier::ranks_follow(const Graph& graph) const {
  return std::ranges::all_of(
      graph.edges(), [&](const Edge& edge) { return position_of_[edge.parent] < position_of_[edge.child]; });
}

void RankedFrontier::take(TaskId task) {
  frontier_.take(task, [this](TaskId child) {
    if (position_of_[child] < position_) late_positions_.push(position_of_[child]);
  });
}

std::vector<TaskId> in_rank_order(const Graph& graph, const PerTask<Seconds>& ranks) {
  RankedFrontier frontier(graph, ranks);
  if (frontier.ranks_follow(graph)) return std::move(frontier).by_rank();
  std::vector<TaskId> order;
  order.reserve(ranks.size());
  while (const auto task = frontier.best()) {
    frontier.take(*task);
    order.push_back(*task);
  }
  return order;
}

}  // namespace weft
