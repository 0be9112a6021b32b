#include "runtime/results/decisions.hpp"

#include <algorithm>

#include "runtime/results/needed_outputs.hpp"
#include "runtime/results/rerun_decider.hpp"

namespace weft {

namespace {

using Kind = RerunDecision::Kind;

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
      // The next iteration uses the same paths, and has what it needs.
      if (decisions.in_ended_iterations.contains(task)) continue;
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
  findings.resize(results.workflow().tasks.size());
  Decisions decisions;
  for (std::set<TaskId> reopened_dags;;) {
    const PastFailures failures(results, assumptions.ended != nullptr, reopened_dags);
    decisions = decide_each_task(results, assumptions, findings, failures);
    std::set<TaskId> more = failures.dags_to_reopen(decisions);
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
