#include "planner/model/priorities.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace weft {

bool has_priorities(const Workflow& workflow) {
  return std::ranges::any_of(workflow.steps, [](const Step& step) { return step.rules().priority != 0; });
}

void sort_by_priority(std::vector<TaskId>& vertices, const Workflow& workflow) {
  if (!has_priorities(workflow)) return;
  const Graph& graph = workflow.graph;
  PerTask<int> priorities(graph.vertex_count(), std::numeric_limits<int>::min());
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    if (!graph.is_join(vertex)) priorities[vertex] = workflow.step_of(vertex).rules().priority;
    for (const Arc arc : graph.children(vertex))
      priorities[vertex] = std::max(priorities[vertex], priorities[arc.child]);
  }
  std::ranges::stable_sort(vertices, std::greater(), [&](TaskId vertex) { return priorities[vertex]; });
}

}  // namespace weft
