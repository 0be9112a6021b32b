#include "runtime/journal/task_records.hpp"

#include <fmt/core.h>

#include "runtime/journal/fitting.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft::journal {

Record check_record(TaskId task, bool is_up_to_date, const std::string& reason) {
  Record record;
  TaskChecked& checked = *record.mutable_task_checked();
  checked.set_task(index_of(task));
  checked.set_is_up_to_date(is_up_to_date);
  if (reason != kNoResultYet) checked.set_reason(reason);
  return record;
}

void apply_check(const TaskChecked& checked, RunStatus& status) {
  TaskStatus& task = status.tasks[task_numbered(checked.task(), status)];
  task.has_result |= checked.is_up_to_date();
  task.rerun_reason = checked.reason();
}

Record finish_record(const FinishTask& finished) {
  Record record;
  TaskFinished& entry = *record.mutable_task_finished();
  entry.set_task(index_of(finished.task));
  entry.set_state(static_cast<std::uint32_t>(finished.state));
  if (finished.blocked_by) entry.set_blocked_by(index_of(*finished.blocked_by));
  return record;
}

void apply_finish(const TaskFinished& finished, RunStatus& status) {
  const TaskId task = task_numbered(finished.task(), status);
  const TaskState state = enum_up_to(TaskState::skipped, finished.state());
  require_fit(state != TaskState::succeeded || status.tasks[task].has_result);
  status.set_state(task, state);
  status.tasks[task].has_failed_for_good = state == TaskState::failed;
  if (finished.has_blocked_by()) status.tasks[task].blocked_by = task_numbered(finished.blocked_by(), status);
  // The lost file came back before the task could start again, so it did not rerun.
  if (std::exchange(status.tasks[task].was_reopened, false) && state == TaskState::succeeded &&
      status.tasks[task].attempts.size() == 1)
    status.tasks[task].rerun_reason.clear();
}

Record reopening_record(TaskId task, const std::string& lost_path) {
  Record record;
  record.mutable_task_reopened()->set_task(index_of(task));
  record.mutable_task_reopened()->set_reason(
      fmt::format("its output '{}' is gone, and still needed", lost_path));
  return record;
}

Record retry_record(TaskId task, bool is_asked_for) {
  Record record;
  record.mutable_task_reopened()->set_task(index_of(task));
  if (is_asked_for) record.mutable_task_reopened()->set_reason("weft retry asked for it");
  return record;
}

void apply_reopening(const TaskReopened& reopened, RunStatus& status) {
  const TaskId task = task_numbered(reopened.task(), status);
  status.set_state(task, TaskState::pending);
  status.tasks[task].blocked_by.reset();
  status.tasks[task].has_failed_for_good = false;
  status.tasks[task].failures = status.tasks[task].has_result ? status.tasks[task].failures : 0;
  if (!reopened.reason().empty()) status.tasks[task].rerun_reason = reopened.reason();
  status.tasks[task].was_reopened = !status.tasks[task].attempts.empty();
}

}  // namespace weft::journal
