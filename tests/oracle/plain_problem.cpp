#include "tests/oracle/plain_problem.hpp"

#include <algorithm>

namespace weft::plain {

Problem::Problem(const Costs& costs)
    : run_times(costs.task_count()), parents(costs.task_count()), children(costs.task_count()) {
  const auto number = [](TaskId task) { return static_cast<int>(index_of(task)); };
  for (const TaskId task : costs.graph().order()) {
    order.push_back(number(task));
    for (const NodeId node : costs.nodes())
      run_times[number(task)].push_back(costs.run_time(task, node).count());
  }
  for (const Edge& edge : costs.graph().edges()) {
    const double transfer = costs.mean_transfer_time(edge).count();
    parents[number(edge.child)].push_back({number(edge.parent), transfer});
    children[number(edge.parent)].push_back({number(edge.child), transfer});
  }
}

PartialSchedule::PartialSchedule(const Problem& problem)
    : problem_(&problem), slots_(problem.task_count()), by_node_(problem.node_count()) {}

Slot PartialSchedule::earliest_slot(int task, int node) const {
  double start = 0;
  for (const auto& [parent, transfer] : problem_->parents[task]) {
    start = std::max(start, slots_[parent].end + (slots_[parent].node == node ? 0 : transfer));
  }
  const double length = problem_->run_times[task][node];
  for (const Slot& taken : by_node_[node]) {
    if (start + length <= taken.start) break;
    start = std::max(start, taken.end);
  }
  return {node, start, start + length};
}

void PartialSchedule::place(int task, const Slot& slot) {
  slots_[task] = slot;
  const auto times = [](const Slot& any) { return std::pair(any.start, any.end); };
  std::vector<Slot>& taken = by_node_[slot.node];
  taken.insert(std::ranges::upper_bound(taken, times(slot), {}, times), slot);
}

void PartialSchedule::clear() {
  for (std::vector<Slot>& taken : by_node_) taken.clear();
}

double PartialSchedule::makespan() const { return std::ranges::max(slots_, {}, &Slot::end).end; }

}  // namespace weft::plain
