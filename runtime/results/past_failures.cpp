#include "runtime/results/past_failures.hpp"

#include <algorithm>

#include "planner/model/dag_parts.hpp"
#include "planner/status/failures.hpp"

namespace weft {

using results::Result;

PastFailures::PastFailures(TaskResults& results, bool is_running, const std::set<TaskId>& reopened_dags)
    : results_(&results),
      workflow_(&results.workflow()),
      graph_(&workflow_->graph),
      is_running_(is_running),
      is_recovered_(graph_->vertex_count()) {
  if (graph_->is_plain() || is_running) return;
  find_recovered_failures();
  find_settled_dags(reopened_dags);
}

void PastFailures::find_recovered_failures() {
  PerTask<TaskState> states(workflow_->tasks.size());
  for (const TaskId task : workflow_->tasks.ids()) {
    if (results_->usable_state(task) == Result::FAILED) states[task] = TaskState::failed;
    if (results_->usable_state(task) == Result::SUCCEEDED) states[task] = TaskState::succeeded;
  }
  is_recovered_ = recovered_failures(*workflow_, states);
}

void PastFailures::find_settled_dags(const std::set<TaskId>& reopened_dags) {
  std::set<TaskId> aborted;
  for (const TaskId task : workflow_->tasks.ids()) {
    const std::optional<int>& status = workflow_->rules_of(task).abort_status;
    if (!status || results_->usable_state(task) != (*status == 0 ? Result::SUCCEEDED : Result::FAILED))
      continue;
    const TaskId dag = dag_around(*workflow_, task).value_or(task);
    // The node must run again to abort its DAG again.
    if (reopened_dags.contains(dag)) {
      is_recovered_[task] = false;
    } else {
      aborted.insert(dag);
    }
  }
  for (const TaskId task : workflow_->tasks.ids()) {
    if (workflow_->rules_of(task).dag_part != DagPart::exit) continue;
    const TaskId dag = graph_->enclosing_end(task).value_or(task);
    const bool stands = results_->usable_state(task) == Result::SUCCEEDED ||
                        (results_->usable_state(task) == Result::FAILED && is_recovered_[task]);
    if (stands && aborted.contains(dag)) settled_dags_.emplace(dag, task);
  }
}

bool PastFailures::was_cut_short(TaskId task) const {
  if (settled_dags_.empty() || results_->usable_state(task) != Result::UNFINISHED) return false;
  for (auto end = graph_->enclosing_end(task); end; end = graph_->enclosing_end(*end)) {
    if (settled_dags_.contains(*end)) return true;
    if (results_->usable_state(*end) == Result::SUCCEEDED) return false;
  }
  return false;
}

bool PastFailures::is_overwritten_try(TaskId task) const {
  const Rules& rules = workflow_->rules_of(task);
  if (rules.dag_part != DagPart::body || workflow_->tasks[task].role != Role::subworkflow_end ||
      is_running_ || is_recovered_[task])
    return false;
  const Result* const start = results_->usable(reader_before(*workflow_, task));
  const auto is_job = [&](const Edge& edge) {
    return workflow_->rules_of(edge.parent).dag_part == DagPart::job;
  };
  const auto is_later_try = [&](const Edge& edge) {
    const Rules& other = workflow_->rules_of(edge.parent);
    const Result* const result = results_->usable(edge.parent);
    return other.dag_part == DagPart::pre && other.is_final == rules.is_final &&
           other.earlier_tries > rules.earlier_tries &&
           results_->usable_state(edge.parent) == Result::SUCCEEDED && !results_->is_of_this_round(*result) &&
           result->ended() > start->ended();
  };
  return start != nullptr &&
         (results_->usable_state(task) == Result::SUCCEEDED ||
          std::ranges::any_of(graph_->parents(task), is_job)) &&
         std::ranges::any_of(graph_->parents(node_of_part(*workflow_, task)), is_later_try);
}

bool PastFailures::is_in_failed_try(TaskId task) const {
  const Rules& rules = workflow_->rules_of(task);
  if (rules.dag_part != DagPart::node || rules.is_final || rules.overrules_failures || is_running_ ||
      !results_->scope().resumes || is_recovered_[task])
    return false;
  for (auto end = graph_->enclosing_end(task); end; end = graph_->enclosing_end(*end)) {
    if (workflow_->rules_of(*end).dag_part != DagPart::body) continue;
    const TaskId node = node_of_part(*workflow_, *end);
    return results_->usable_state(node) != Result::SUCCEEDED && !is_recovered_[node];
  }
  return false;
}

std::set<TaskId> PastFailures::dags_to_reopen(const Decisions& decisions) const {
  std::set<TaskId> dags;
  for (const auto& [dag, exit] : settled_dags_) {
    if (!decisions.is_up_to_date(exit)) dags.insert(dag);
  }
  return dags;
}

}  // namespace weft
