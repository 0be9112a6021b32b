#include "weft/engine/gates.hpp"

namespace weft {

Gates::Gates(const Workflow& workflow) : workflow_(&workflow), gates_(workflow.graph.vertex_count()) {
  for (const Edge& edge : workflow.graph.edges()) ++count_for(edge);
  for (const TaskId vertex : workflow.heard_before.ids())
    gates_[vertex].heard = workflow.heard_before[vertex];
}

std::uint32_t& Gates::count_for(const Edge& edge) {
  const Graph& graph = workflow_->graph;
  const bool is_loose = !graph.is_plain() && !graph.is_join(edge.child) &&
                        workflow_->rules_of(edge.child).may_leave_behind(graph.ties(edge));
  return is_loose ? gates_[edge.child].loose : gates_[edge.child].firm;
}

void Gates::on_ended(TaskId task, TaskState state, std::vector<TaskId>& touched) {
  const Graph& graph = workflow_->graph;
  const Signs signs =
      signs_of(state, state == TaskState::skipped && workflow_->rules_of(task).recovers, heard(task));
  const std::optional<TaskId> cause = state == TaskState::failed ? task : blame(task);
  for (const Arc arc : graph.children(task)) {
    Gate& gate = gates_[arc.child];
    const Heard before = gate.heard;
    gate.heard.add(graph.ties(graph.edge(arc)), signs);
    --count_for(graph.edge(arc));
    if (!gate.blame && has(signs, sign::kFailed | sign::kBlocked)) gate.blame = cause;
    if (!graph.is_join(arc.child)) {
      touched.push_back(arc.child);
    } else if (gate.firm == 0 || gate.heard != before) {
      pass_on(arc.child, touched);
    }
  }
}

void Gates::pass_on(TaskId join, std::vector<TaskId>& touched) {
  const Gate& joined = gates_[join];
  for (const Arc arc : workflow_->graph.children(join)) {
    Gate& gate = gates_[arc.child];
    gate.heard.add(joined.heard);
    if (!gate.blame) gate.blame = joined.blame;
    if (joined.firm == 0) --count_for(workflow_->graph.edge(arc));
    touched.push_back(arc.child);
  }
}

TaskState Gates::passage_of(TaskId task, bool waited_enough) const {
  const Gate& gate = gates_[task];
  const bool takes_any = !workflow_->graph.is_plain() && workflow_->rules_of(task).takes_any;
  return passage(gate.heard, takes_any, {gate.firm > 0, gate.loose > 0 && !waited_enough});
}

}  // namespace weft
