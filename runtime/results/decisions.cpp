#include "weft/results/decisions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/model/failures.hpp"
#include "weft/results/loop_turns.hpp"
#include "weft/results/needed_outputs.hpp"

namespace weft {

namespace {

using results::Result;
using Kind = Verdict::Kind;

/// Judges each task after its parents.
class Judge {
 public:
  Judge(TaskResults& results, const Premises& premises, Findings& findings, Decisions& decisions)
      : results_(&results),
        workflow_(&results.workflow()),
        graph_(&workflow_->graph),
        premises_(&premises),
        findings_(&findings),
        decisions_(&decisions),
        check_(results, decisions.ends, premises.is_saved),
        turns_(is_running() ? PerTask<TurnState>(workflow_->tasks.size()) : turn_states_of(results)),
        causes_(graph_->vertex_count()),
        heard_(graph_->vertex_count()) {}

  void judge_all() {
    find_failures_made_up_for();
    for (const TaskId vertex : graph_->order()) {
      hear_parents(vertex);
      if (!graph_->is_join(vertex)) judge(vertex);
    }
  }

 private:
  bool is_running() const { return premises_->ended != nullptr; }
  Result::State state_of(TaskId task) const {
    const Result* const result = results_->usable(task);
    return result == nullptr ? Result::UNFINISHED : result->state();
  }

  void find_failures_made_up_for() {
    is_made_up_.resize(graph_->vertex_count());
    if (graph_->is_plain() || is_running()) return;
    PerTask<TaskState> states(workflow_->tasks.size());
    for (const TaskId task : workflow_->tasks.ids()) {
      if (state_of(task) == Result::FAILED) states[task] = TaskState::failed;
      if (state_of(task) == Result::SUCCEEDED) states[task] = TaskState::succeeded;
    }
    is_made_up_ = made_up_for(*workflow_, states);
  }

  /// Whether the child may have to run because the parent does.
  bool reaches(const Edge& edge) const {
    if (graph_->is_join(edge.parent)) return true;
    if (decisions_->verdicts[edge.parent].kind == Kind::remakes)
      return may_remake_differently(*results_, edge);
    const bool went_ahead = !graph_->is_join(edge.child) &&
                            workflow_->rules_of(edge.child).may_leave_behind(graph_->ties(edge)) &&
                            state_of(edge.child) == Result::SUCCEEDED &&
                            state_of(edge.parent) != Result::SUCCEEDED;
    return !went_ahead || workflow_->tasks[edge.parent].role != Role::work;
  }

  void hear_parents(TaskId vertex) {
    for (const Edge& edge : graph_->parents(vertex)) {
      if (causes_[edge.parent] && !causes_[vertex] && reaches(edge)) causes_[vertex] = causes_[edge.parent];
      graph_->is_join(edge.parent)
          ? heard_[vertex].add(heard_[edge.parent])
          : heard_[vertex].add(graph_->ties(edge), decisions_->verdicts[edge.parent].signs);
    }
  }

  void stand(TaskId task, TaskState state) { stand(task, check_.upstream().end_of(task, state)); }

  void stand(TaskId task, const TaskEnd& end) {
    const TaskState state = end.state.value_or(TaskState::succeeded);
    decisions_->ends[task] = end;
    decisions_->verdicts[task] = {Kind::stands, "", state,
                                  signs_of(state, workflow_->rules_of(task).recovers, heard_[task])};
    causes_[task].reset();
  }

  /// For a reason of its own.
  void run(TaskId task, std::string reason) {
    if (turns_[task] != TurnState::open && !reason.empty()) restart(task, reason);
    decisions_->verdicts[task].reason = std::move(reason);
    decisions_->is_certain[task] = true;
    causes_[task] = task;
  }

  /// Later turns have written over what an earlier one left, so a loop cannot run again in part.
  void restart(TaskId task, const std::string& reason) {
    decisions_->restarts.try_emplace(
        results_->signature(outermost_loop_around(*workflow_, task)).family,
        fmt::format("it starts over for {}: {}", workflow_->tasks[task].name, reason));
  }

  const ResultCheck::Finding& finding_of(TaskId task) {
    std::optional<ResultCheck::Finding>& finding = (*findings_)[task];
    return finding ? *finding : finding.emplace(check_.examine(task, turns_[task] == TurnState::followed));
  }

  void judge(TaskId task) {
    if (turns_[task] != TurnState::open) decisions_->of_ended_turns.insert(task);
    if (is_running() && (*premises_->ended)[task].state) return stand(task, (*premises_->ended)[task]);
    if (is_running() && (*premises_->is_started)[task]) return run(task, "");
    if (const std::optional<TaskId> cause = causes_[task]) return await(task, *cause);

    const Rules& rules = workflow_->rules_of(task);
    const bool went_ahead =
        rules.may_leave_behind() && state_of(task) == Result::SUCCEEDED && finding_of(task).change.empty();
    const TaskState next =
        graph_->is_plain() || went_ahead ? TaskState::running : passage(heard_[task], rules.takes_any);
    if (next != TaskState::running) return stand(task, next);
    if (workflow_->tasks[task].is_spent) return stand(task, TaskState::succeeded);
    workflow_->tasks[task].role == Role::work ? judge_work(task) : judge_reader(task);
  }

  /// It waits for a task that runs.
  void await(TaskId task, TaskId cause) {
    const bool has_own = workflow_->tasks[task].role == Role::work;
    if (is_running()) {
      decisions_->is_certain[task] =
          !has_own || results_->usable(task) == nullptr ||
          (premises_->is_certain->contains(task) && (*premises_->is_certain)[task]);
    } else if (std::string reason = has_own ? check_.own_reason_to_run(task) : ""; !reason.empty()) {
      run(task, std::move(reason));
    } else {
      decisions_->is_certain[task] = workflow_->openings.contains(task);
      if (has_own) decisions_->verdicts[task].reason = waiting_reason(*workflow_, cause);
    }
  }

  void judge_work(TaskId task) {
    const ResultCheck::Finding& finding = finding_of(task);
    const Result::State state = state_of(task);
    if (finding.change.empty() && state == Result::DECLINED) return stand(task, TaskState::skipped);
    if (finding.change.empty() && state == Result::FAILED && is_made_up_[task])
      return stand(task, TaskState::failed);
    if (!finding.change.empty() || state != Result::SUCCEEDED) return judge_unfinished(task, finding);

    stand(task, TaskState::succeeded);
    if (!finding.outputs.lost.empty()) decisions_->lost[task] = finding.outputs.lost;
    if (finding.outputs.fault.empty()) return;
    decisions_->verdicts[task].kind = Kind::remakes;
    run(task, finding.outputs.fault);
  }

  void judge_unfinished(TaskId task, const ResultCheck::Finding& finding) {
    run(task, finding.change.empty() ? "it failed" : finding.change);
    Verdict& verdict = decisions_->verdicts[task];
    verdict.turns_done = finding.goes_on_after.value_or(0);
    // The next job fails it again at once, so what has followed from its failure stands.
    if (graph_->is_plain() || !premises_->failed_for_good.contains(workflow_->tasks[task].name)) return;
    verdict.signs = sign::kFailed;
    decisions_->ends[task] = check_.upstream().end_of(task, TaskState::failed);
    causes_[task].reset();
  }

  /// Of a task that reads a glob, a table or a sub-workflow, or closes one.
  void judge_reader(TaskId task) {
    const Role role = workflow_->tasks[task].role;
    if (premises_->empty_sweeps.contains(task)) return stand(task, TaskState::skipped);
    if (is_running()) return run(task, "");
    if (const auto restart = premises_->restarts.find(results_->signature(task).family);
        restart != premises_->restarts.end())
      return run(task, restart->second);
    if (role == Role::closer && !workflow_->openings.contains(task)) return judge_closer(task);

    const Result::State state = state_of(task);
    const bool is_unchanged = role == Role::lister || finding_of(task).change.empty();
    if (is_unchanged && state == Result::DECLINED) return stand(task, TaskState::skipped);
    if (is_unchanged && state == Result::FAILED && is_made_up_[task]) return stand(task, TaskState::failed);
    if (is_unchanged && state == Result::SUCCEEDED && role == Role::closer) return judge_closer(task);
    if (role == Role::lister || (is_unchanged && state == Result::HAS_READ))
      decisions_->readable.push_back(task);
    run(task, role == Role::lister || state == Result::UNFINISHED ? "" : finding_of(task).change);
  }

  void judge_closer(TaskId task) {
    const Result* const result = results_->usable(task);
    if (result == nullptr || result->state() != Result::SUCCEEDED) {
      const bool is_made_up = result != nullptr && result->state() == Result::FAILED && is_made_up_[task];
      return is_made_up ? stand(task, TaskState::failed) : run(task, "");
    }
    stand(task, TaskState::succeeded);
    for (const FileId id :
         results_->is_of_this_round(*result) ? std::span<const FileId>() : workflow_->tasks[task].outputs) {
      const File& file = workflow_->files[id];
      // None of its tasks says that it writes this, so all must run.
      if (!file.is_updated && results_->writers_of(file.path).makers.empty() &&
          !results_->disk().stat(file.path))
        restart(task, fmt::format("its output '{}' is missing", file.path));
    }
  }

  TaskResults* results_;
  const Workflow* workflow_;
  const Graph* graph_;
  const Premises* premises_;
  Findings* findings_;
  Decisions* decisions_;
  ResultCheck check_;
  PerTask<TurnState> turns_;
  PerTask<bool> is_made_up_;
  /// A task that must run, and that this vertex is or waits for.
  PerTask<std::optional<TaskId>> causes_;
  PerTask<Heard> heard_;
};

/// DAGMan's FINAL node tells how the whole run went.
void run_last_task_if_any_runs(const Workflow& workflow, Decisions& decisions) {
  if (std::ranges::all_of(decisions.verdicts,
                          [](const Verdict& verdict) { return verdict.kind == Kind::stands; }))
    return;
  for (const TaskId task : workflow.tasks.ids()) {
    if (!workflow.rules_of(task).is_last || !decisions.stands(task)) continue;
    decisions.verdicts[task] = {Kind::runs, "it ends every run"};
    decisions.ends[task] = {};
  }
}

}  // namespace

Decisions decide_reruns(TaskResults& results, const Premises& premises, Findings& findings) {
  const std::size_t count = results.workflow().tasks.size();
  Decisions decisions{PerTask<Verdict>(count), TaskEnds(count), PerTask<bool>(count)};
  findings.resize(count);
  Judge(results, premises, findings, decisions).judge_all();
  if (!decisions.lost.empty()) remake_needed_outputs(results, premises, findings, decisions);
  if (premises.ended == nullptr) run_last_task_if_any_runs(results.workflow(), decisions);
  return decisions;
}

}  // namespace weft
