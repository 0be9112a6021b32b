#include "weft/model/failures.hpp"

#include <ranges>

namespace weft {

PerTask<bool> made_up_for(const Workflow& workflow, const PerTask<TaskState>& states) {
  const Graph& graph = workflow.graph;
  PerTask<bool> is_made_up(graph.vertex_count());
  const auto makes_up = [&](Arc arc) -> bool {
    const Ties ties = graph.ties(graph.edge(arc));
    if (graph.is_join(arc.child)) return has(ties, tie::kFailure) && is_made_up[arc.child];
    const bool is_itself_made_up = states[arc.child] == TaskState::failed && is_made_up[arc.child];
    if (has(ties, tie::kPart)) return is_itself_made_up;
    return has(ties, tie::kFailure) && workflow.rules_of(arc.child).recovers &&
           (is_itself_made_up || states[arc.child] == TaskState::succeeded);
  };
  for (const TaskId vertex : std::views::reverse(graph.order()))
    is_made_up[vertex] = !graph.is_plain() && std::ranges::any_of(graph.children(vertex), makes_up);
  return is_made_up;
}

bool is_success(const Workflow& workflow, const PerTask<TaskState>& states) {
  const PerTask<bool> is_made_up = made_up_for(workflow, states);
  bool has_failure = false;
  bool has_blocked = false;
  for (const TaskId task : states.ids()) {
    const TaskState state = states[task];
    if (!has_ended(state) || state == TaskState::cancelled ||
        (state == TaskState::failed && !is_made_up[task]))
      return false;
    has_failure |= state == TaskState::failed;
    has_blocked |= state == TaskState::blocked;
  }
  return has_failure || !has_blocked;
}

}  // namespace weft
