#include "runtime/results/decisions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "planner/model/dag_parts.hpp"
#include "planner/status/failures.hpp"
#include "runtime/results/loop_iterations.hpp"
#include "runtime/results/needed_outputs.hpp"
#include "runtime/results/retry_results.hpp"

namespace weft {

namespace {

using results::Result;
using Kind = RerunDecision::Kind;

/// Decides about each task after its parents.
class RerunDecider {
 public:
  RerunDecider(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings,
               const std::set<TaskId>& reopened_dags, Decisions& decisions)
      : results_(&results),
        workflow_(&results.workflow()),
        graph_(&workflow_->graph),
        assumptions_(&assumptions),
        findings_(&findings),
        reopened_dags_(&reopened_dags),
        decisions_(&decisions),
        check_(results, decisions.ends, assumptions.is_saved),
        retries_(results, check_),
        iterations_(is_running() ? PerTask<IterationState>(workflow_->tasks.size())
                                 : iteration_states_of(results)),
        causes_(graph_->vertex_count()),
        parent_results_(graph_->vertex_count()) {}

  void decide_all() {
    find_recovered_failures();
    find_settled_dags();
    for (const TaskId vertex : graph_->order()) {
      add_parent_results(vertex);
      if (!graph_->is_join(vertex)) decide(vertex);
    }
  }

  /// Gives the sub-DAGs that were taken for settled, and in which something must run after all.
  std::set<TaskId> dags_to_reopen() const {
    std::set<TaskId> dags;
    for (const auto& [dag, exit] : settled_dags_) {
      if (!decisions_->is_up_to_date(exit)) dags.insert(dag);
    }
    return dags;
  }

 private:
  bool is_running() const { return assumptions_->ended != nullptr; }
  Result::State state_of(TaskId task) const {
    const Result* const result = results_->usable(task);
    return result == nullptr ? Result::UNFINISHED : result->state();
  }

  void find_recovered_failures() {
    is_recovered_.resize(graph_->vertex_count());
    if (graph_->is_plain() || is_running()) return;
    PerTask<TaskState> states(workflow_->tasks.size());
    for (const TaskId task : workflow_->tasks.ids()) {
      if (state_of(task) == Result::FAILED) states[task] = TaskState::failed;
      if (state_of(task) == Result::SUCCEEDED) states[task] = TaskState::succeeded;
    }
    is_recovered_ = recovered_failures(*workflow_, states);
  }

  void find_settled_dags() {
    if (graph_->is_plain() || is_running()) return;
    std::set<TaskId> aborted;
    for (const TaskId task : workflow_->tasks.ids()) {
      const std::optional<int>& status = workflow_->rules_of(task).abort_status;
      if (!status || state_of(task) != (*status == 0 ? Result::SUCCEEDED : Result::FAILED)) continue;
      const TaskId dag = dag_around(*workflow_, task).value_or(task);
      // The node must run again to abort its DAG again.
      if (reopened_dags_->contains(dag)) {
        is_recovered_[task] = false;
      } else {
        aborted.insert(dag);
      }
    }
    for (const TaskId task : workflow_->tasks.ids()) {
      if (workflow_->rules_of(task).dag_part != DagPart::exit) continue;
      const TaskId dag = graph_->enclosing_end(task).value_or(task);
      const bool stands =
          state_of(task) == Result::SUCCEEDED || (state_of(task) == Result::FAILED && is_recovered_[task]);
      if (stands && aborted.contains(dag)) settled_dags_.emplace(dag, task);
    }
  }

  /// Whether the task was left unfinished by the abort of a sub-DAG whose result stands.
  bool was_cut_short(TaskId task) const {
    if (settled_dags_.empty() || state_of(task) != Result::UNFINISHED) return false;
    for (auto end = graph_->enclosing_end(task); end; end = graph_->enclosing_end(*end)) {
      if (settled_dags_.contains(*end)) return true;
      if (state_of(*end) == Result::SUCCEEDED) return false;
    }
    return false;
  }

  /// Whether the task ends the jobs of a failed DAGMan node, whose files a later try has overwritten. A
  /// sub-DAG's retry repeats the nodes that succeeded only if all did.
  bool is_overwritten_try(TaskId task) const {
    const Rules& rules = workflow_->rules_of(task);
    if (rules.dag_part != DagPart::body || workflow_->tasks[task].role != Role::subworkflow_end ||
        is_running() || is_recovered_[task])
      return false;
    const Result* const start = results_->usable(reader_before(*workflow_, task));
    const auto is_job = [&](const Edge& edge) {
      return workflow_->rules_of(edge.parent).dag_part == DagPart::job;
    };
    const auto is_later_try = [&](const Edge& edge) {
      const Rules& other = workflow_->rules_of(edge.parent);
      const Result* const result = results_->usable(edge.parent);
      return other.dag_part == DagPart::pre && other.is_final == rules.is_final &&
             other.earlier_tries > rules.earlier_tries && state_of(edge.parent) == Result::SUCCEEDED &&
             !results_->is_of_this_round(*result) && result->ended() > start->ended();
    };
    return start != nullptr &&
           (state_of(task) == Result::SUCCEEDED || std::ranges::any_of(graph_->parents(task), is_job)) &&
           std::ranges::any_of(graph_->parents(node_of_part(*workflow_, task)), is_later_try);
  }

  /// The try starts again with its PRE script, and so its jobs get a new $(Cluster).
  void restart_try(TaskId body) {
    restart(reader_before(*workflow_, reader_before(*workflow_, body)), "a later try has failed");
  }

  /// Whether the task is a whole node in a try of a sub-DAG whose tries have all failed.
  bool is_in_failed_try(TaskId task) const {
    const Rules& rules = workflow_->rules_of(task);
    if (rules.dag_part != DagPart::node || rules.is_final || rules.overrules_failures || is_running() ||
        !results_->scope().resumes || is_recovered_[task])
      return false;
    for (auto end = graph_->enclosing_end(task); end; end = graph_->enclosing_end(*end)) {
      if (workflow_->rules_of(*end).dag_part != DagPart::body) continue;
      const TaskId node = node_of_part(*workflow_, *end);
      return state_of(node) != Result::SUCCEEDED && !is_recovered_[node];
    }
    return false;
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
             (graph_->is_join(edge.parent) || state_of(edge.parent) == Result::SUCCEEDED);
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
    if (was_cut_short(task)) return keep_result(task, TaskState::blocked);
    if (is_overwritten_try(task)) restart_try(task);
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
    return workflow_->tasks[task].role == Role::sweep || finding_of(task).change.empty();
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
    if (const Result* const later = is_in_failed_try(task) ? retries_.later_than_own(task) : nullptr)
      return decide_as_retried(task, *later);

    const ResultCheck::Finding& finding = finding_of(task);
    const Result::State state = state_of(task);
    if (finding.change.empty() && state == Result::DECLINED) return keep_result(task, TaskState::skipped);
    if (finding.change.empty() && state == Result::FAILED && is_recovered_[task])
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
    if (is_unchanged && state == Result::FAILED && is_recovered_[task])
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
      const bool is_recovered = result != nullptr && result->state() == Result::FAILED && is_recovered_[task];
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
  const std::set<TaskId>* reopened_dags_;
  Decisions* decisions_;
  ResultCheck check_;
  RetryResults retries_;
  PerTask<IterationState> iterations_;
  PerTask<bool> is_recovered_;
  /// The sub-DAGs that may have been aborted and whose result stands, each with the task that gave its
  /// status.
  std::map<TaskId, TaskId> settled_dags_;
  /// For each vertex, a task that must run and that the vertex is or depends on.
  PerTask<std::optional<TaskId>> causes_;
  PerTask<ParentResults> parent_results_;
};

/// A task that is making a lost file again has its result, but its outputs are not in place until it ends.
/// What is there meanwhile proves nothing, as it is removed if the attempt cannot go on.
void keep_remakes_going(const TaskResults& results, const std::set<std::string>& attempts,
                        Decisions& decisions) {
  std::set<std::string_view> names;
  for (const std::string& attempt : attempts) {
    const auto open = results.record().open_attempts().find(attempt);
    if (open != results.record().open_attempts().end() && open->second.began.is_remake())
      names.insert(open->second.began.plan().task());
  }
  if (names.empty()) return;
  for (const TaskId task : results.workflow().tasks.ids()) {
    RerunDecision& decision = decisions.by_task[task];
    if (decision.state != TaskState::succeeded || !names.contains(results.workflow().tasks[task].name))
      continue;
    if (decisions.is_up_to_date(task)) {
      decision.kind = Kind::remakes;
      decision.reason = "it is making a lost file again";
    }
    decisions.outdated.insert(task);
    decisions.is_certain[task] = true;
  }
}

/// DAGMan's FINAL node reports on the whole run, so it runs if anything else does.
void run_last_task_if_any_runs(const Workflow& workflow, Decisions& decisions) {
  if (std::ranges::all_of(decisions.by_task,
                          [](const RerunDecision& decision) { return decision.kind == Kind::up_to_date; }))
    return;
  for (const TaskId task : workflow.tasks.ids()) {
    if (!workflow.rules_of(task).is_last || !decisions.is_up_to_date(task)) continue;
    decisions.by_task[task] = {Kind::runs, "it ends every run"};
    decisions.ends[task] = {};
  }
}

}  // namespace

Decisions decide_reruns(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings) {
  const std::size_t count = results.workflow().tasks.size();
  findings.resize(count);
  Decisions decisions;
  for (std::set<TaskId> reopened_dags;;) {
    decisions = {PerTask<RerunDecision>(count), TaskEnds(count), PerTask<bool>(count)};
    RerunDecider decider(results, assumptions, findings, reopened_dags, decisions);
    decider.decide_all();
    std::set<TaskId> more = decider.dags_to_reopen();
    if (more.empty()) break;
    reopened_dags.merge(more);
  }
  keep_remakes_going(results, assumptions.inherited_attempts, decisions);
  if (!decisions.lost.empty()) remake_needed_outputs(results, assumptions, findings, decisions);
  if (assumptions.ended == nullptr && !results.selection().leaves_any_out())
    run_last_task_if_any_runs(results.workflow(), decisions);
  return decisions;
}

}  // namespace weft
