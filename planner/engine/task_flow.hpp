#pragma once

#include <span>

#include "planner/engine/dispatch/throttles.hpp"
#include "planner/engine/state/join_timers.hpp"

namespace weft::engine {

/// Ends tasks, and works out what follows for their children: each is admitted, skipped or blocked once
/// enough of its parents have ended.
class TaskFlow {
 public:
  /// It admits the tasks that have no parents.
  TaskFlow(EngineState& state, ReadyTasks& ready, Throttles& throttles);

  /// Ends the task without telling its children.
  void finish(TaskId task, TaskState state, std::optional<TaskId> blocked_by = std::nullopt);
  /// Passes on how a task has ended. Its children may hear of it only once.
  void tell_children(TaskId task);
  /// A task has made a lost file again, so the children that waited for that may go on.
  void release_children_of_remade(TaskId task);
  /// Ends the task as failed or cancelled, with all that follows.
  void give_up(TaskId task, TaskState state);
  void skip(TaskId task);
  /// Cancels those that are pending, and asks for those that run to be stopped.
  void cancel(std::span<const TaskId> tasks);
  void cancel_all_if_stopping();

  std::vector<TaskId> take_unchecked() { return std::exchange(unchecked_, {}); }
  void on_checked(TaskId task, TaskState next);
  void check_again(TaskId task);

  /// Admits the tasks that have waited long enough for their parents.
  void expire_join_timers(Seconds now);
  Seconds next_join_expiry() const { return join_timers_.next_expiry(); }
  void clear_join_timers() { join_timers_.clear(); }
  void admit_last_task_if_due();
  /// After the graph has changed, this goes through every task's parents afresh.
  void review_graph();

 private:
  void review_all();
  void review_touched();
  /// Admits the task, or ends it without running it, if enough of its parents have ended.
  void review(TaskId task);

  EngineState* state_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  JoinTimers join_timers_;
  /// The tasks to review, because a parent of theirs has ended.
  std::vector<TaskId> touched_;
  std::vector<TaskId> unchecked_;
};

}  // namespace weft::engine
