#include "weft/results/loop_turns.hpp"

#include <algorithm>
#include <ranges>

namespace weft {

namespace {

using results::Result;

TurnState state_of_turn(const TaskResults& results, TaskId closer) {
  const Result* const end = results.usable(closer);
  const Result* const start = results.usable(reader_before(results.workflow(), closer));
  // Else it is left over from an earlier run of the loop.
  if (end == nullptr || start == nullptr || end->ended() < start->ended()) return TurnState::open;
  if (end->state() == Result::HAS_READ) return TurnState::followed;
  return end->state() == Result::SUCCEEDED ? TurnState::last : TurnState::open;
}

}  // namespace

TaskId reader_before(const Workflow& workflow, TaskId closer) {
  for (const Edge& edge : workflow.graph.parents(closer)) {
    if (!workflow.graph.is_join(edge.parent) && has(workflow.graph.ties(edge), tie::kInput))
      return edge.parent;
  }
  return closer;
}

PerTask<TurnState> turn_states_of(const TaskResults& results) {
  const Workflow& workflow = results.workflow();
  const Graph& graph = workflow.graph;
  PerTask<TurnState> states(workflow.tasks.size());
  for (const TaskId closer : std::views::reverse(graph.order())) {
    if (graph.is_join(closer) || workflow.tasks[closer].role != Role::closer) continue;
    if (workflow.rules_of(closer).loops())
      states[closer] = std::max(states[closer], state_of_turn(results, closer));
    for (const Edge& edge : graph.parents(closer)) {
      if (has(graph.ties(edge), tie::kPart))
        states[edge.parent] = std::max(states[edge.parent], states[closer]);
    }
  }
  return states;
}

TaskId outermost_loop_around(const Workflow& workflow, TaskId task) {
  const Graph& graph = workflow.graph;
  TaskId outermost = task;
  while (true) {
    const std::span<const Arc> children = graph.children(task);
    const auto closer =
        std::ranges::find_if(children, [&](Arc arc) { return has(graph.ties(graph.edge(arc)), tie::kPart); });
    if (closer == children.end()) return outermost;
    task = closer->child;
    if (workflow.rules_of(task).loops()) outermost = task;
  }
}

}  // namespace weft
