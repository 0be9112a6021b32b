#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

PerTask<Seconds> pessimistic_ranks(const Costs& costs) {
  PerTask<Seconds> ranks = CostTable::pessimistic(costs).means();
  for (const TaskId task : costs.tasks()) ranks[task] += costs.mean_run_time(task);
  return ranks;
}

}  // namespace

/// Improved Predict Earliest Finish Time (Zhou and others, 2017).
Schedule schedule_ipeft(const Costs& costs) {
  const Graph& graph = costs.graph();
  const std::vector<TaskId> order = in_rank_order(graph, pessimistic_ranks(costs));

  // A task's earliest and latest start are equal when a longest path runs through it.
  const PerTask<Seconds> through = through_ranks(costs, upward_ranks(costs));
  const Seconds longest = *std::ranges::max_element(through);
  const auto is_critical = [&](TaskId task) { return !clearly_less(through[task], longest); };
  PerTask<bool> has_critical_child(graph.vertex_count());
  for (const Edge& edge : graph.edges()) {
    if (is_critical(edge.child)) has_critical_child[edge.parent] = true;
  }
  const CostTable critical_costs = CostTable::optimistic(
      costs, [&](const Edge& edge) { return is_critical(edge.child) || !has_critical_child[edge.parent]; });

  Placement placement(costs);
  for (const TaskId task : order) {
    const bool only_feeds_critical_task = !is_critical(task) && has_critical_child[task];
    placement.place_on_best_node({&task, 1}, only_feeds_critical_task ? nullptr : &critical_costs);
  }
  return std::move(placement).take();
}

}  // namespace weft
