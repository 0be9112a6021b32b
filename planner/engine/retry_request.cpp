#include "planner/engine/retry_request.hpp"

#include <algorithm>

namespace weft::engine {

RetryScope find_retry_scope(const EngineState& state, const std::vector<TaskId>& ended) {
  const Graph& graph = state.graph();
  PerTask<bool> is_chosen(graph.vertex_count());
  for (const TaskId task : ended) is_chosen[task] = true;
  PerTask<bool> is_revived(graph.vertex_count());
  RetryScope scope;
  for (const TaskId vertex : graph.order()) {
    const bool follows = std::ranges::any_of(
        graph.parents(vertex), [&](const Edge& edge) -> bool { return is_revived[edge.parent]; });
    if (!follows && !is_chosen[vertex]) continue;
    if (graph.is_join(vertex)) {
      is_revived[vertex] = true;
      continue;
    }
    const TaskTable::Entry& entry = state.tasks[vertex];
    if (entry.state == TaskState::pending && !entry.is_admitted) continue;
    if (entry.has_succeeded || (!is_chosen[vertex] && entry.is_admitted)) return {.obstacle = vertex};
    if (!is_chosen[vertex] && entry.state == TaskState::cancelled) continue;
    is_revived[vertex] = true;
    scope.tasks.push_back(vertex);
  }
  return scope;
}

}  // namespace weft::engine
