#include "planner/model/dag_parts.hpp"

#include <string_view>

namespace weft {

std::optional<TaskId> dag_around(const Workflow& workflow, TaskId task) {
  const std::optional<TaskId> end = workflow.graph.enclosing_end(task);
  return end && workflow.rules_of(task).dag_part == DagPart::job ? workflow.graph.enclosing_end(*end) : end;
}

TaskId node_of_part(const Workflow& workflow, TaskId task) {
  const Rules& own = workflow.rules_of(task);
  if (!is_part_of_try(own)) return task;
  for (const Arc arc : workflow.graph.children(task)) {
    if (workflow.graph.is_join(arc.child) || workflow.tasks[arc.child].role != Role::work) continue;
    // A FINAL node waits for the parts of other nodes too.
    const Rules& rules = workflow.rules_of(arc.child);
    if (rules.dag_part == DagPart::node && rules.is_final == own.is_final) return arc.child;
  }
  return task;
}

std::string without_retries(std::string name) {
  constexpr std::string_view kRetry = "+retry";
  for (std::size_t at = 0; (at = name.find(kRetry, at)) != std::string::npos; ++at) {
    const std::size_t end = name.find_first_not_of("0123456789", at + kRetry.size());
    if (end != std::string::npos && name[end] == '+') name.erase(at, end - at);
  }
  return name;
}

bool is_cancelled_by_abort(const Workflow& workflow, TaskId task, std::optional<TaskId> dag) {
  // Such a task ends when its parts have, so that what follows does not start beside one that is stopping.
  if (workflow.tasks[task].role == Role::subworkflow_end) return false;
  std::optional<TaskId> around = dag_around(workflow, task);
  if (around == dag) return !workflow.rules_of(task).is_final;
  while (around && around != dag) around = workflow.graph.enclosing_end(*around);
  return around == dag;
}

}  // namespace weft
