#include "planner/status/failures.hpp"

#include <ranges>

namespace weft {

PerTask<bool> recovered_failures(const Workflow& workflow, const PerTask<TaskState>& states) {
  const Graph& graph = workflow.graph;
  PerTask<bool> is_recovered(graph.vertex_count());
  const auto recovers = [&](Arc arc) -> bool {
    const EdgeKinds edge_kinds = graph.edge_kinds(graph.edge(arc));
    if (graph.is_join(arc.child)) return edge_kinds.has_any(EdgeKind::failure) && is_recovered[arc.child];
    const bool is_itself_recovered = states[arc.child] == TaskState::failed && is_recovered[arc.child];
    // An abort leaves the end of a DAGMan node blocked.
    const bool is_in_dag = workflow.rules_of(arc.child).dag_part != DagPart::none;
    if (edge_kinds.has_any(EdgeKind::part))
      return is_itself_recovered ||
             (is_in_dag && states[arc.child] != TaskState::succeeded && is_recovered[arc.child]);
    return workflow.rules_of(arc.child).recovers_from(edge_kinds) &&
           (is_itself_recovered || states[arc.child] == TaskState::succeeded);
  };
  for (const TaskId vertex : std::views::reverse(graph.order()))
    is_recovered[vertex] = !graph.is_plain() && std::ranges::any_of(graph.children(vertex), recovers);
  return is_recovered;
}

bool is_success(const Workflow& workflow, const PerTask<TaskState>& states) {
  const PerTask<bool> is_recovered = recovered_failures(workflow, states);
  bool has_failure = false;
  bool has_blocked = false;
  for (const TaskId task : states.ids()) {
    const TaskState state = states[task];
    // DAGMan lets a script or a FINAL node make up for nodes that did not get to run, and a pipeline may
    // cancel its jobs.
    if ((state == TaskState::cancelled || state == TaskState::blocked) && is_recovered[task] &&
        (workflow.rules_of(task).dag_part != DagPart::none || workflow.rules_of(task).is_captured()))
      continue;
    if (!has_ended(state) || state == TaskState::cancelled ||
        (state == TaskState::failed && !is_recovered[task]))
      return false;
    has_failure |= state == TaskState::failed;
    has_blocked |= state == TaskState::blocked;
  }
  return has_failure || !has_blocked;
}

}  // namespace weft
