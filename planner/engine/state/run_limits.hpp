#pragma once

#include <optional>

#include "weft/model/costs.hpp"
#include "weft/model/workflow.hpp"

namespace weft::engine {

/// What ends a run early: its deadline, a request to stop, or a task whose exit status aborts it.
class RunLimits {
 public:
  explicit RunLimits(const Workflow& workflow) {
    for (const TaskId task : workflow.tasks.ids()) {
      if (workflow.rules_of(task).is_last) last_task_ = task;
    }
  }

  Seconds deadline() const { return deadline_; }
  void set_deadline(Seconds deadline) { deadline_ = deadline; }
  void set_default_checkpoint(const Checkpoint& checkpoint) { default_checkpoint_ = checkpoint; }
  const Checkpoint& checkpoint_of(const Step& step) const {
    return step.checkpoint().is_set() ? step.checkpoint() : default_checkpoint_;
  }
  /// When a task must begin to save its state.
  Seconds time_to_save(const Checkpoint& checkpoint) const {
    return checkpoint.time_to_save_within(deadline_);
  }
  /// True only the first time that it is asked at or after the deadline.
  bool take_deadline_passed(Seconds now) {
    return now >= deadline_ && !std::exchange(is_past_deadline_, true);
  }
  bool is_past_deadline() const { return is_past_deadline_; }
  /// The latest task that was not started because it would end after the deadline.
  std::optional<TaskId> deferred_task() const { return deferred_task_; }
  void set_deferred_task(std::optional<TaskId> task) { deferred_task_ = task; }

  bool is_stopping() const { return is_stopping_; }
  void stop() { is_stopping_ = true; }
  std::optional<TaskId> aborted_by() const { return aborted_by_; }
  void abort(TaskId cause) { aborted_by_ = cause; }
  /// The task that runs after all others, even after an abort. DAGMan calls it FINAL.
  std::optional<TaskId> last_task() const { return last_task_; }

  bool allows_starts() const { return !is_stopping_ && !is_past_deadline_; }

 private:
  Seconds deadline_ = kNever;
  Checkpoint default_checkpoint_;
  bool is_past_deadline_ = false;
  bool is_stopping_ = false;
  std::optional<TaskId> deferred_task_;
  std::optional<TaskId> aborted_by_;
  std::optional<TaskId> last_task_;
};

}  // namespace weft::engine
