#include "weft/resume/verdicts.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "weft/model/failures.hpp"
#include "weft/resume/lost_outputs.hpp"

namespace weft {
namespace {

using Kind = Verdict::Kind;

bool was_declined(const TaskStatus& task) {
  return task.state == TaskState::skipped && !task.attempts.empty() &&
         task.attempts.back().outcome == Outcome::declined;
}

/// Judges each task after its parents.
class Judge {
 public:
  Judge(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints, const RunStatus& past,
        bool as_readers)
      : workflow_(&workflow),
        graph_(&workflow.graph),
        was_handed_on_(past.was_handed_on),
        as_readers_(as_readers),
        causes_(graph_->vertex_count()),
        heard_(graph_->vertex_count()) {
    std::unordered_map<std::string_view, const TaskStatus*> by_name;
    for (const TaskStatus& task : past.tasks) by_name.emplace(task.name, &task);
    const auto named = [&](std::string_view name) {
      return by_name.contains(name) ? by_name.at(name) : nullptr;
    };
    PerTask<TaskState> states;
    for (const TaskId task : workflow.tasks.ids()) {
      const TaskStatus* const as_read =
          as_readers && workflow.openings.contains(task) ? named(workflow.name_once_read(task)) : nullptr;
      before_.add(as_read != nullptr ? as_read : named(workflow.tasks[task].name));
      states.add(before_[task] == nullptr ? TaskState::pending : before_[task]->state);
      verdicts_.add({Kind::runs, fingerprints[task]});
    }
    is_made_up_ = made_up_for(workflow, states);
    for (const TaskId vertex : graph_->order()) {
      hear_parents(vertex);
      if (!graph_->is_join(vertex)) judge(vertex);
    }
  }

  const PerTask<const TaskStatus*>& before() const { return before_; }
  PerTask<Verdict> take() { return std::move(verdicts_); }

 private:
  void hear_parents(TaskId vertex) {
    for (const Edge& edge : graph_->parents(vertex)) {
      const Ties ties = graph_->ties(edge);
      const bool is_join = graph_->is_join(edge.parent);
      // A task that went ahead without a parent owes that one nothing.
      const bool was_left_behind = !is_join && !graph_->is_join(vertex) &&
                                   workflow_->rules_of(vertex).may_leave_behind(ties) && has_result(vertex) &&
                                   !has_result(edge.parent);
      if (!causes_[vertex] && !was_left_behind) causes_[vertex] = causes_[edge.parent];
      is_join ? heard_[vertex].add(heard_[edge.parent])
              : heard_[vertex].add(ties, verdicts_[edge.parent].signs);
    }
  }

  bool has_result(TaskId task) const { return before_[task] != nullptr && before_[task]->has_result; }

  /// How it ended, if that may stand.
  std::optional<TaskState> lasting_end(TaskId task) const {
    const TaskStatus& before = *before_[task];
    const bool is_unread = !as_readers_ && workflow_->openings.contains(task) &&
                           (workflow_->tasks[task].role != Role::closer || before.is_spent);
    if (before.has_result && !is_unread) return TaskState::succeeded;
    if (was_declined(before) || (before.state == TaskState::failed && is_made_up_[task])) return before.state;
    const bool was_never_started = before.state == TaskState::skipped || before.state == TaskState::blocked;
    if (was_never_started && passage(heard_[task], workflow_->rules_of(task).takes_any) == before.state)
      return before.state;
    return std::nullopt;
  }

  /// Empty if nothing did.
  std::string change_of(TaskId task) {
    const Fingerprint& before = before_[task]->fingerprint;
    Fingerprint& now = verdicts_[task].fingerprint;
    // Later turns may have changed the inputs of earlier ones.
    const Task& own = workflow_->tasks[task];
    if (own.is_past || (own.role == Role::closer && (own.is_spent || workflow_->openings.contains(task))))
      now.inputs = before.inputs;
    if (before.definition != now.definition) return "its command, variables, paths or parents changed";
    if (now.lacks_input) now.inputs = before.inputs;
    return before.inputs == now.inputs ? "" : "an input of its changed";
  }

  void judge(TaskId task) {
    Verdict& verdict = verdicts_[task];
    const std::optional<TaskId> cause = std::exchange(causes_[task], task);
    if (before_[task] == nullptr) {
      verdict.reason = "it is new";
      return;
    }
    const TaskStatus& before = *before_[task];
    const std::string change = change_of(task);
    const std::optional<TaskState> end = lasting_end(task);
    if (!end) return judge_unfinished(task, change.empty() && !cause);
    if (!change.empty() || cause) {
      verdict.reason = change;
      if (change.empty() && before.has_result)
        verdict.reason =
            fmt::format("it depends on {}, which must run", workflow_->tasks[cause.value_or(task)].name);
      return;
    }
    verdict.kind = Kind::stands;
    verdict.state = *end;
    verdict.signs = signs_of(*end, workflow_->rules_of(task).recovers, heard_[task]);
    causes_[task].reset();
  }

  void judge_unfinished(TaskId task, bool is_unchanged) {
    const TaskStatus& before = *before_[task];
    Verdict& verdict = verdicts_[task];
    verdict.reason = before.state == TaskState::failed ? "it failed" : before.rerun_reason;
    if (is_unchanged && before.turns_done < workflow_->rules_of(task).most_turns &&
        !workflow_->has_local_output(task))
      verdict.turns_done = before.turns_done;
    // The next job fails it again at once, so what has followed from its failure stands.
    if (graph_->is_plain() || !is_unchanged || !was_handed_on_ || !before.has_failed_for_good) return;
    verdict.signs = sign::kFailed;
    causes_[task].reset();
  }

  const Workflow* workflow_;
  const Graph* graph_;
  bool was_handed_on_;
  bool as_readers_;
  PerTask<const TaskStatus*> before_;
  PerTask<bool> is_made_up_;
  PerTask<Verdict> verdicts_;
  /// A task that must run, and that this vertex is or waits for.
  PerTask<std::optional<TaskId>> causes_;
  PerTask<Heard> heard_;
};

}  // namespace

PerTask<Verdict> judge_tasks(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints,
                             const RunStatus& past, const Survives& survives) {
  PerTask<Verdict> verdicts;
  verdicts.reserve(workflow.tasks.size());
  if (past.tasks.empty()) {
    for (const Fingerprint& print : fingerprints) verdicts.add({Kind::runs, print});
    return verdicts;
  }

  Judge judge(workflow, fingerprints, past, false);
  verdicts = judge.take();
  remake_lost_outputs(workflow, judge.before(), survives, verdicts);
  return verdicts;
}

PerTask<Verdict> judge_readers(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints,
                               const RunStatus& past) {
  return Judge(workflow, fingerprints, past, true).take();
}

}  // namespace weft
