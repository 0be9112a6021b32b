#pragma once

#include "runtime/results/recording/path_locks.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"
#include "runtime/resume/task_numbering.hpp"

namespace weft {

/// Decides during a run whether a task needs to run, once its parents have ended. If a parent ran again and
/// wrote the same bytes, the task is still up to date.
class TaskChecks {
 public:
  struct Answer {
    WholeTaskId task;
    /// It is `running` if the task must run, and otherwise the state in which it ended before.
    TaskState next = TaskState::running;
    /// Why the task runs. It is empty unless an earlier result was compared.
    std::string reason;
  };

  /// All the arguments must outlive this object.
  TaskChecks(const Resumption& start, const TaskEnds& ends, ResultCheck& check, StaleFiles& stale);

  /// Requests a decision. The answer comes from `take_answers`, usually at its next call.
  void ask(WholeTaskId whole);
  void on_ended(TaskId task);
  /// A task whose temporary or node-local outputs are gone gets no answer until it is known whether a reader
  /// will run. Finding that out takes a pass over the workflow, so it is done only now and then, or if the
  /// run `is_idle`.
  std::vector<Answer> take_answers(Seconds now, bool is_idle);
  /// Whether the task runs only to remake a lost output.
  bool is_remake(TaskId task) const { return remakes_.contains(task); }

 private:
  void check(TaskId task);
  void answer(TaskId task, TaskState next, std::string reason = {});
  void decide_for_waiting(bool is_idle);
  /// Finds the vertices that a task which is certain to run waits for, with only up-to-date tasks in between.
  PerTask<bool> find_awaited(const Decisions& decisions) const;

  const Resumption* start_;
  TaskResults* results_;
  const TaskEnds* ends_;
  ResultCheck* check_;
  StaleFiles* stale_;
  PathLocks locks_;
  std::vector<Answer> answers_;
  PerTask<bool> is_started_;
  std::set<TaskId> remakes_;
  /// The answers that a pass has already found for tasks that have not been asked about yet.
  std::map<TaskId, TaskState> known_answers_;
  std::set<TaskId> waiting_;
  Findings findings_;
  /// Whether anything has changed since the last pass.
  bool has_changed_ = false;
  Seconds next_pass_{0};
};

}  // namespace weft
