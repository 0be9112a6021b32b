#include "runtime/results/rerun_decider.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "planner/model/dag_parts.hpp"
#include "runtime/results/loop_iterations.hpp"
#include "runtime/results/needed_outputs.hpp"
#include "runtime/results/retry_results.hpp"

namespace weft {

namespace {

using results::Result;
using Kind = RerunDecision::Kind;

class RerunDecider {
 public:
  RerunDecider(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings,
               const PastFailures& failures, Decisions& decisions)
      : results_(&results),
        workflow_(&results.workflow()),
        graph_(&workflow_->graph),
        assumptions_(&assumptions),
        findings_(&findings),
        failures_(&failures),
        decisions_(&decisions),
        check_(results, decisions.ends, assumptions.is_saved),
        retries_(results, check_),
        iterations_(is_running() ? PerTask<IterationState>(workflow_->tasks.size())
                                 : iteration_states_of(results)),
        causes_(graph_->vertex_count()),
        parent_results_(graph_->vertex_count()) {}

  void decide_all() {
    for (const TaskId vertex : graph_->order()) {
      add_parent_results(vertex);
      if (!graph_->is_join(vertex)) decide(vertex);
    }
  }

 private:
  Result::State state_of(TaskId task) const { return results_->usable_state(task); }
  bool is_running() const { return assumptions_->ended != nullptr; }

  /// The try starts again with its PRE script, and so its jobs get a new $(Cluster).
  void restart_try(TaskId body) {
    restart(reader_before(*workflow_, reader_before(*workflow_, body)), "a later try has failed");
  }

  void run_outdated(TaskId task, std::string reason) {
    decisions_->outdated.insert(task);
    run(task, std::move(reason));
  }

  void decide_as_retried(TaskId task, const Result& later) {
    std::optional<Result> own = retries_.as_own(task, later);
    if (!own) return run_outdated(task, "its result from a retry does not hold");
    keep_result(task, TaskEnd{TaskState::succeeded, own->executed(), own->executed()});
    decisions_->taken_over.push_back(std::move(*own));
  }

  /// Whether the child may have to run because the parent does.
  bool is_affected_through(const Edge& edge, bool is_early) const {
    if (graph_->is_join(edge.parent)) return true;
    if (decisions_->by_task[edge.parent].kind == Kind::remakes)
      return may_remake_differently(*results_, edge);
    const bool started_early = is_early &&
                               workflow_->rules_of(edge.child).may_start_without(graph_->edge_kinds(edge)) &&
                               state_of(edge.parent) != Result::SUCCEEDED;
    return !started_early || workflow_->tasks[edge.parent].role != Role::work;
  }

  /// Without a parent whose success stands, the task must wait for its parents as in a first run.
  bool may_have_started_early(TaskId vertex) const {
    if (graph_->is_join(vertex) || !workflow_->rules_of(vertex).may_start_without() ||
        state_of(vertex) != Result::SUCCEEDED)
      return false;
    return std::ranges::any_of(graph_->parents(vertex), [&](const Edge& edge) {
      return graph_->edge_kinds(edge).has_any(EdgeKind::after) &&
             (graph_->is_join(edge.parent) || decisions_->ends[edge.parent].has_succeeded());
    });
  }

  void add_parent_results(TaskId vertex) {
    const bool is_early = may_have_started_early(vertex);
    for (const Edge& edge : graph_->parents(vertex)) {
      if (causes_[edge.parent] && !causes_[vertex] && is_affected_through(edge, is_early))
        causes_[vertex] = causes_[edge.parent];
      graph_->is_join(edge.parent) ? parent_results_[vertex].add(parent_results_[edge.parent])
                                   : parent_results_[vertex].add(graph_->edge_kinds(edge),
                                                                 decisions_->by_task[edge.parent].end_states);
    }
  }

  void keep_result(TaskId task, TaskState state) { keep_result(task, check_.upstream().end_of(task, state)); }

  void keep_result(TaskId task, const TaskEnd& end) {
    const TaskState state = end.state.value_or(TaskState::succeeded);
    decisions_->ends[task] = end;
    decisions_->by_task[task] = {
        Kind::up_to_date, "", state,
        end_states_of(state, workflow_->rules_of(task).recovers, parent_results_[task])};
    causes_[task].reset();
  }

  /// Marks the task as certain to run, whatever its parents do.
  void run(TaskId task, std::string reason) {
    if (iterations_[task] != IterationState::open && !reason.empty()) restart(task, reason);
    decisions_->by_task[task].reason = std::move(reason);
    decisions_->is_certain[task] = true;
    causes_[task] = task;
  }

  /// Later iterations have overwritten the files of earlier ones, so a loop can only run again from its
  /// start.
  void restart(TaskId task, const std::string& reason) {
    decisions_->restarts.try_emplace(
        results_->signature(outermost_loop_around(*workflow_, task)).family,
        fmt::format("it starts over for {}: {}", workflow_->tasks[task].name, reason));
  }

  const ResultCheck::Finding& finding_of(TaskId task) {
    std::optional<ResultCheck::Finding>& finding = (*findings_)[task];
    return finding ? *finding
                   : finding.emplace(check_.examine(task, iterations_[task] == IterationState::followed));
  }

  void decide(TaskId task) {
    if (iterations_[task] != IterationState::open) decisions_->in_ended_iterations.insert(task);
    if (is_running() && (*assumptions_->ended)[task].state)
      return keep_result(task, (*assumptions_->ended)[task]);
    if (is_running() && (*assumptions_->is_started)[task]) return run(task, "");
    if (workflow_->rules_of(task).is_captured() && !is_running()) {
      const auto ended = assumptions_->ended_jobs.find(task);
      return ended == assumptions_->ended_jobs.end() ? run(task, "") : keep_result(task, ended->second);
    }
    if (is_left_out(task)) return leave_out(task);
    if (failures_->was_cut_short(task)) return keep_result(task, TaskState::blocked);
    if (failures_->is_overwritten_try(task)) restart_try(task);
    if (const std::optional<TaskId> cause = causes_[task]) return decide_dependent(task, *cause);

    const Rules& rules = workflow_->rules_of(task);
    const TaskState next = graph_->is_plain() || (rules.may_start_without() && has_run_as_it_is(task))
                               ? TaskState::running
                               : evaluate_trigger(parent_results_[task], rules.takes_any);
    if (next != TaskState::running) return keep_result(task, next);
    if (workflow_->tasks[task].is_expanded) return keep_result(task, TaskState::succeeded);
    workflow_->tasks[task].role == Role::work ? decide_command(task) : decide_expander(task);
  }

  /// A task that need not wait for all its parents may have run before one of them was skipped.
  bool has_run_as_it_is(TaskId task) {
    const Result::State state = state_of(task);
    if (state != Result::SUCCEEDED && state != Result::HAS_READ) return false;
    if (workflow_->tasks[task].role == Role::sweep) return true;
    // To make an output again, it needs one of the parents that it may choose from.
    const bool can_remake = !workflow_->rules_of(task).takes_any || may_have_started_early(task);
    return finding_of(task).change.empty() && (can_remake || finding_of(task).outputs.fault.empty());
  }

  /// What a chosen task needs is still expanded, so that its results are found.
  bool is_left_out(TaskId task) const {
    Selection& selection = results_->selection();
    const bool may_expand =
        workflow_->expansions.contains(task) && !assumptions_->unexpandable.contains(task);
    return selection.is_left_out(task) && !(selection.is_needed(task) && may_expand);
  }

  /// The task counts as skipped, but its files stay as they are, and are not stale. If a chosen task needs
  /// it, its last result stands.
  void leave_out(TaskId task) {
    const bool is_needed = results_->selection().is_needed(task);
    if (workflow_->tasks[task].is_expanded || (is_needed && state_of(task) == Result::SUCCEEDED))
      return keep_result(task, TaskState::succeeded);
    decisions_->by_task[task] = {Kind::up_to_date, std::string(kLeftOut), TaskState::skipped,
                                 is_needed ? EndState::succeeded : EndState::skipped};
    causes_[task].reset();
  }

  /// Decides about a task that depends on `cause`, which must run.
  void decide_dependent(TaskId task, TaskId cause) {
    const bool has_command = workflow_->tasks[task].role == Role::work;
    // An ended iteration has skipped it. That alone is no reason to start the loop over.
    const bool was_skipped = iterations_[task] != IterationState::open && results_->usable(task) == nullptr;
    if (is_running()) {
      decisions_->is_certain[task] =
          !has_command || results_->usable(task) == nullptr ||
          (assumptions_->is_certain->contains(task) && (*assumptions_->is_certain)[task]);
    } else if (std::string reason = has_command && !was_skipped ? check_.own_reason_to_run(task) : "";
               !reason.empty()) {
      run(task, std::move(reason));
    } else {
      decisions_->is_certain[task] = workflow_->expansions.contains(task);
      if (has_command) decisions_->by_task[task].reason = waiting_reason(*workflow_, cause);
    }
  }

  /// Gives null unless the task must run again for a restart.
  const std::string* reason_to_restart(TaskId task) const {
    const auto restart = assumptions_->restarts.find(results_->signature(task).family);
    return restart == assumptions_->restarts.end() ? nullptr : &restart->second;
  }

  void decide_command(TaskId task) {
    const bool is_pre = workflow_->rules_of(task).dag_part == DagPart::pre && !is_running();
    if (const std::string* const reason = is_pre ? reason_to_restart(task) : nullptr)
      return run_outdated(task, *reason);
    if (const Result* const later =
            failures_->is_in_failed_try(task) ? retries_.later_than_own(task) : nullptr)
      return decide_as_retried(task, *later);

    const ResultCheck::Finding& finding = finding_of(task);
    const Result::State state = state_of(task);
    if (finding.change.empty() && state == Result::DECLINED) return keep_result(task, TaskState::skipped);
    if (finding.change.empty() && state == Result::FAILED && failures_->is_recovered(task))
      return keep_result(task, TaskState::failed);
    if (!finding.change.empty() || state != Result::SUCCEEDED) return decide_unfinished(task, finding);

    keep_result(task, TaskState::succeeded);
    if (!finding.outputs.lost.empty()) decisions_->lost[task] = finding.outputs.lost;
    std::string fault = finding.outputs.fault;
    for (const FileId lost :
         results_->selection().is_target(task) ? finding.outputs.lost : std::vector<FileId>()) {
      if (workflow_->files[lost].is_temp)
        fault = fmt::format("its output '{}' is a target", workflow_->files[lost].path);
    }
    if (fault.empty()) return;
    decisions_->by_task[task].kind = Kind::remakes;
    run(task, std::move(fault));
  }

  void decide_unfinished(TaskId task, const ResultCheck::Finding& finding) {
    run(task, finding.change.empty() ? "it failed" : finding.change);
    RerunDecision& decision = decisions_->by_task[task];
    decision.iterations_done = finding.resumes_after.value_or(0);
    // The next job fails it again at once, so the results that followed from its failure stay valid.
    if (graph_->is_plain() || !assumptions_->failed_for_good.contains(workflow_->tasks[task].name)) return;
    decision.end_states = EndState::failed;
    decisions_->ends[task] = check_.upstream().end_of(task, TaskState::failed);
    causes_[task].reset();
  }

  /// Decides about a task that reads a glob, a table or a sub-workflow, or that ends a sub-workflow.
  void decide_expander(TaskId task) {
    const Role role = workflow_->tasks[task].role;
    if (assumptions_->empty_sweeps.contains(task)) return keep_result(task, TaskState::skipped);
    if (is_running()) return run(task, "");
    if (const std::string* const reason = reason_to_restart(task)) {
      decisions_->by_task[task].starts_over = true;
      return run(task, *reason);
    }
    if (role == Role::subworkflow_end && !workflow_->expansions.contains(task)) return decide_end_task(task);

    const Result::State state = state_of(task);
    const bool is_unchanged = role == Role::sweep || finding_of(task).change.empty();
    if (is_unchanged && state == Result::DECLINED) return keep_result(task, TaskState::skipped);
    if (is_unchanged && state == Result::FAILED && failures_->is_recovered(task))
      return keep_result(task, TaskState::failed);
    if (is_unchanged && state == Result::SUCCEEDED && role == Role::subworkflow_end)
      return decide_end_task(task);
    if (workflow_->tasks[task].is_past)
      return run(task, is_unchanged ? "what it read no longer holds" : finding_of(task).change);
    if (role == Role::sweep || (is_unchanged && state == Result::HAS_READ))
      decisions_->expandable.push_back(task);
    run(task, role == Role::sweep || state == Result::UNFINISHED ? "" : finding_of(task).change);
  }

  void decide_end_task(TaskId task) {
    const Result* const result = results_->usable(task);
    if (result == nullptr || result->state() != Result::SUCCEEDED) {
      const bool is_recovered =
          result != nullptr && result->state() == Result::FAILED && failures_->is_recovered(task);
      return is_recovered ? keep_result(task, TaskState::failed) : run(task, "");
    }
    keep_result(task, TaskState::succeeded);
    for (const FileId id :
         results_->is_of_this_round(*result) ? std::span<const FileId>() : workflow_->tasks[task].outputs) {
      const File& file = workflow_->files[id];
      // No task of the sub-workflow declares this output, so all of them must run.
      if (!file.is_updated && results_->writers_of(file.path).makers.empty() &&
          !results_->disk().stat(file.path))
        restart(task, fmt::format("its output '{}' is missing", file.path));
    }
  }

  TaskResults* results_;
  const Workflow* workflow_;
  const Graph* graph_;
  const RerunAssumptions* assumptions_;
  Findings* findings_;
  const PastFailures* failures_;
  Decisions* decisions_;
  ResultCheck check_;
  RetryResults retries_;
  PerTask<IterationState> iterations_;
  /// For each vertex, a task that must run and that the vertex is or depends on.
  PerTask<std::optional<TaskId>> causes_;
  PerTask<ParentResults> parent_results_;
};

}  // namespace

Decisions decide_each_task(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings,
                           const PastFailures& failures) {
  const std::size_t count = results.workflow().tasks.size();
  Decisions decisions{PerTask<RerunDecision>(count), TaskEnds(count), PerTask<bool>(count)};
  RerunDecider(results, assumptions, findings, failures, decisions).decide_all();
  return decisions;
}

}  // namespace weft
