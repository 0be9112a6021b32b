#pragma once

#include "runtime/results/recording/path_locks.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"

namespace weft {

/// Decides during a run, once a task's parents have ended, whether it needs to run. So a rerun that gives the
/// same bytes stops there.
class TaskChecks {
 public:
  struct Answer {
    TaskId task{};
    /// `running`, or the state in which it ended before.
    TaskState next = TaskState::running;
    /// Empty unless an earlier result was compared.
    std::string reason;
  };

  /// All must outlive it.
  TaskChecks(const Resumption& start, const TaskEnds& ends, ResultCheck& check, StaleFiles& stale);

  /// The answer comes from `take_answers`, most often at once.
  void ask(TaskId task);
  void on_ended(TaskId task);
  /// A task whose temp or node-local outputs are gone waits until it is known whether a reader will run.
  /// Finding that out takes a pass over the workflow, so it is done only now and then, or if the run
  /// `is_idle`.
  std::vector<Answer> take_answers(Seconds now, bool is_idle);
  /// It was let run only for a lost output.
  bool is_remake(TaskId task) const { return remakes_.contains(task); }

 private:
  void check(TaskId task);
  void answer(TaskId task, TaskState next, std::string reason = {});
  void decide_for_waiting(bool is_idle);
  /// By vertex: whether a task that is sure to run waits for it, with none in between that might run.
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
  /// What a pass has found for tasks that are yet to ask.
  std::map<TaskId, TaskState> promised_;
  std::set<TaskId> waiting_;
  Findings findings_;
  /// Since the last pass.
  bool has_news_ = false;
  Seconds next_pass_{0};
};

}  // namespace weft
