#include "planner/engine/engine.hpp"

namespace weft {

void Engine::tell_children(TaskId task) {
  dependencies_.on_ended(task, tasks_[task].state, touched_);
  review_touched();
}

void Engine::review_all() {
  for (const TaskId task : costs_->tasks()) touched_.push_back(task);
  review_touched();
}

void Engine::review_touched() {
  // A task that ends unstarted touches more.
  for (std::size_t next = 0; next < touched_.size();) review(touched_[next++]);
  touched_.clear();
}

void Engine::review(TaskId task) {
  TaskProgress& progress = tasks_[task];
  if (progress.state != TaskState::pending || progress.is_admitted || task == last_) return;
  const TaskState next = dependencies_.trigger_of(task, progress.wait == Wait::over);
  if (next == TaskState::running) {
    progress.is_admitted = true;
    if (!workflow().graph.is_plain() && rules_of(task).may_start_without())
      replan_trigger_.on_unplanned_branch();
    progress.awaits_check = options_.checks_tasks;
    if (progress.awaits_check) unchecked_.push_back(task);
    if (is_ready(task)) release(task);
  } else if (next != TaskState::pending) {
    finish(task, next, next == TaskState::skipped ? std::nullopt : dependencies_.cause_of_block(task));
    dependencies_.on_ended(task, next, touched_);
  } else if (!workflow().graph.is_plain()) {
    update_throttle(task);
    if (progress.wait != Wait::not_begun || dependencies_.parent_results(task).after.empty() ||
        !rules_of(task).join_timeout)
      return;
    progress.wait = Wait::begun;
    new_waits_.push_back(task);
  }
}

void Engine::on_checked(TaskId task, TaskState next) {
  TaskProgress& progress = tasks_[task];
  progress.awaits_check = false;
  if (next == TaskState::skipped) return skip(task);
  if (next != TaskState::succeeded) return is_ready(task) ? release(task) : void();
  replan_trigger_.on_unplanned_branch();
  progress.result_is_valid = progress.has_succeeded = true;
  finish(task, next);
  tell_children(task);
}

void Engine::tend_waits(Seconds now) {
  while (!new_waits_.empty() || (!waits_.empty() && waits_.begin()->first <= now)) {
    for (const TaskId task : std::exchange(new_waits_, {}))
      waits_.emplace(now + rules_of(task).join_timeout.value_or(Seconds{0}), task);
    if (waits_.begin()->first > now) return;
    const TaskId task = waits_.extract(waits_.begin()).value().second;
    tasks_[task].wait = Wait::over;
    touched_.push_back(task);
    review_touched();
  }
}

void Engine::skip(TaskId task) {
  if (costs_->workflow().step_of(task).estimate.scenario().skipped < 1) replan_trigger_.on_unplanned_branch();
  finish(task, TaskState::skipped);
  tell_children(task);
}

void Engine::next_iteration(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  health_.on_success(queues_.node_of(task));
  // One that starts over after each failure would else never end.
  if (!workflow().has_local_output(task)) retries_.forget_failures(task);
  iterations_[task] = {iterations_done(task) + 1, workflow().has_local_output(task)
                                                      ? std::optional(queues_.node_of(task))
                                                      : std::nullopt};
  needs_recovery_ |= health_.state(queues_.node_of(task)) != NodeState::up;
  put_back(task);
}

void Engine::on_iterations_done_before(TaskId task, int iterations) { iterations_[task] = {iterations}; }

int Engine::iterations_done(TaskId task) const {
  const auto iterations = iterations_.find(task);
  return iterations == iterations_.end() ? 0 : iterations->second.done;
}

std::optional<NodeId> Engine::node_with_loop_state(TaskId task) const {
  const auto iterations = iterations_.find(task);
  return iterations == iterations_.end() ? std::nullopt : iterations->second.state_on;
}

}  // namespace weft
