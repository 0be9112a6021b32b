#include "planner/engine/state/task_table.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace weft::engine {

void TaskTable::grow(const Costs& grown) {
  // Joins are numbered after the tasks, so their old entries are dropped.
  entries_.resize(task_count_);
  entries_.resize(grown.graph().vertex_count());
  unfinished_ += grown.task_count() - task_count_;
  task_count_ = grown.task_count();
}

void TaskTable::change(TaskId task, TaskState next, bool is_allowed) {
  TaskState& state = entries_[task].state;
  if (!is_allowed)
    throw std::logic_error(
        fmt::format("task {} cannot go from {} to {}", index_of(task), to_text(state), to_text(next)));
  state = next;
}

void TaskTable::admit(TaskId task, bool awaits_check) {
  entries_[task].is_admitted = true;
  entries_[task].awaits_check = awaits_check;
}

Attempt TaskTable::start(TaskId task, Seconds now) {
  change(task, TaskState::running, is_ready(task));
  Entry& entry = entries_[task];
  entry.result_is_valid = false;
  entry.started = now;
  entry.attempts = ++entry.numbers_used;
  return {task, entry.attempts};
}

void TaskTable::replace_attempt(Attempt second, Seconds started) {
  change(second.task, TaskState::running, is_running(second.task));
  entries_[second.task].attempts = second.number;
  entries_[second.task].started = started;
}

void TaskTable::finish(TaskId task, TaskState state) {
  change(task, state, has_ended(state) && !is_finished(task));
  --unfinished_;
  if (state != TaskState::succeeded) return;
  Entry& entry = entries_[task];
  entry.has_succeeded = entry.result_is_valid = true;
  // A request to cancel it came too late.
  entry.is_cancelled = false;
}

void TaskTable::reopen(TaskId task) {
  change(task, TaskState::pending, entries_[task].state == TaskState::succeeded);
  ++unfinished_;
}

void TaskTable::revive(TaskId task) {
  Entry& entry = entries_[task];
  change(task, TaskState::pending, is_finished(task) && !entry.has_succeeded);
  entry.is_admitted = entry.is_cancelled = false;
  ++unfinished_;
}

void TaskTable::set_remade_parents(TaskId vertex, std::uint32_t count, bool has_lost_parent) {
  entries_[vertex].remade_parents = count;
  entries_[vertex].has_lost_parent = has_lost_parent;
}

}  // namespace weft::engine
