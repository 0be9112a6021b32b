#include "planner/engine/state/dependency_tracker.hpp"

namespace weft::engine {

DependencyTracker::DependencyTracker(const Workflow& workflow)
    : workflow_(&workflow), entries_(workflow.graph.vertex_count()) {
  for (const Edge& edge : workflow.graph.edges()) ++count_for(edge);
  for (const TaskId vertex : workflow.parent_results_before.ids())
    entries_[vertex].parent_results = workflow.parent_results_before[vertex];
}

std::uint32_t& DependencyTracker::count_for(const Edge& edge) {
  const Graph& graph = workflow_->graph;
  const bool is_optional = !graph.is_plain() && !graph.is_join(edge.child) &&
                           workflow_->rules_of(edge.child).may_start_without(graph.edge_kinds(edge));
  return is_optional ? entries_[edge.child].optional : entries_[edge.child].required;
}

void DependencyTracker::on_ended(TaskId task, TaskState state, std::vector<TaskId>& touched) {
  const Graph& graph = workflow_->graph;
  const EndStates end_states = end_states_of(
      state, state == TaskState::skipped && workflow_->rules_of(task).recovers, parent_results(task));
  const std::optional<TaskId> cause = state == TaskState::failed ? task : cause_of_block(task);
  for (const Arc arc : graph.children(task)) {
    Entry& entry = entries_[arc.child];
    const ParentResults before = entry.parent_results;
    entry.parent_results.add(graph.edge_kinds(graph.edge(arc)), end_states);
    --count_for(graph.edge(arc));
    if (!entry.cause_of_block && end_states.has_any(EndState::failed | EndState::blocked))
      entry.cause_of_block = cause;
    if (!graph.is_join(arc.child)) {
      touched.push_back(arc.child);
    } else if (entry.required == 0 || entry.parent_results != before) {
      pass_on(arc.child, touched);
    }
  }
}

void DependencyTracker::pass_on(TaskId join, std::vector<TaskId>& touched) {
  const Entry& joined = entries_[join];
  for (const Arc arc : workflow_->graph.children(join)) {
    Entry& entry = entries_[arc.child];
    entry.parent_results.add(joined.parent_results);
    if (!entry.cause_of_block) entry.cause_of_block = joined.cause_of_block;
    if (joined.required == 0) --count_for(workflow_->graph.edge(arc));
    touched.push_back(arc.child);
  }
}

TaskState DependencyTracker::trigger_of(TaskId task, bool waited_enough) const {
  const Entry& entry = entries_[task];
  const bool takes_any = !workflow_->graph.is_plain() && workflow_->rules_of(task).takes_any;
  return evaluate_trigger(entry.parent_results, takes_any,
                          {entry.required > 0, entry.optional > 0 && !waited_enough});
}

}  // namespace weft::engine
