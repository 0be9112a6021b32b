#include "runtime/results/loop_iterations.hpp"

#include <algorithm>
#include <ranges>

namespace weft {

namespace {

using results::Result;

IterationState state_of_iteration(const TaskResults& results, TaskId end_task) {
  const Result* const end = results.usable(end_task);
  const Result* const start = results.usable(reader_before(results.workflow(), end_task));
  // An end that is older than the start is left over from an earlier run of the loop.
  if (end == nullptr || start == nullptr || end->ended() < start->ended()) return IterationState::open;
  if (end->state() == Result::HAS_READ) return IterationState::followed;
  return end->state() == Result::SUCCEEDED ? IterationState::last : IterationState::open;
}

}  // namespace

TaskId reader_before(const Workflow& workflow, TaskId end_task) {
  for (const Edge& edge : workflow.graph.parents(end_task)) {
    if (!workflow.graph.is_join(edge.parent) && workflow.graph.edge_kinds(edge).has_any(EdgeKind::input))
      return edge.parent;
  }
  return end_task;
}

PerTask<IterationState> iteration_states_of(const TaskResults& results) {
  const Workflow& workflow = results.workflow();
  const Graph& graph = workflow.graph;
  PerTask<IterationState> states(workflow.tasks.size());
  for (const TaskId end_task : std::views::reverse(graph.order())) {
    if (graph.is_join(end_task) || workflow.tasks[end_task].role != Role::subworkflow_end) continue;
    if (workflow.rules_of(end_task).loops())
      states[end_task] = std::max(states[end_task], state_of_iteration(results, end_task));
    for (const Edge& edge : graph.parents(end_task)) {
      if (graph.edge_kinds(edge).has_any(EdgeKind::part))
        states[edge.parent] = std::max(states[edge.parent], states[end_task]);
    }
  }
  return states;
}

TaskId outermost_loop_around(const Workflow& workflow, TaskId task) {
  TaskId outermost = task;
  for (auto end = workflow.graph.enclosing_end(task); end; end = workflow.graph.enclosing_end(*end)) {
    if (workflow.rules_of(*end).loops()) outermost = *end;
  }
  return outermost;
}

}  // namespace weft
