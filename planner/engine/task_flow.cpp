#include "planner/engine/task_flow.hpp"

namespace weft::engine {

TaskFlow::TaskFlow(EngineState& state, ReadyTasks& ready, Throttles& throttles)
    : state_(&state), ready_(&ready), throttles_(&throttles) {
  review_all();
}

void TaskFlow::finish(TaskId task, TaskState state, std::optional<TaskId> blocked_by) {
  state_->tasks.finish(task, state);
  state_->queues.set_stage(task, Stage::unqueued);
  state_->nodes.mark_dirty(state_->queues.node_of(task));
  state_->nodes.mark_partners_dirty(task);
  state_->commands.emplace_back(FinishTask{task, state, blocked_by});
  state_->stager.on_reader_ended(task);
  throttles_->update(task);
}

void TaskFlow::tell_children(TaskId task) {
  state_->dependencies.on_ended(task, state_->tasks[task].state, touched_);
  review_touched();
}

void TaskFlow::release_children_of_remade(TaskId task) {
  const Graph& graph = state_->graph();
  const auto release = [&](Arc arc) {
    if (state_->tasks.on_parent_remade(arc.child)) ready_->release_if_ready(arc.child);
  };
  for (const Arc arc : graph.children(task)) {
    if (!graph.is_join(arc.child)) {
      release(arc);
    } else if (state_->tasks.on_parent_remade(arc.child)) {
      for (const Arc onward : graph.children(arc.child)) release(onward);
    }
  }
}

void TaskFlow::give_up(TaskId task, TaskState state) {
  finish(task, state);
  if (!state_->tasks[task].has_succeeded) return tell_children(task);
  // Its children were admitted on its earlier success, so a recovery must find those that still need it.
  ready_->invalidate_queues();
}

void TaskFlow::skip(TaskId task) {
  if (state_->workflow().step_of(task).estimate.scenario().skipped < 1)
    state_->replan_trigger.on_unplanned_branch();
  finish(task, TaskState::skipped);
  tell_children(task);
}

void TaskFlow::cancel(std::span<const TaskId> tasks) {
  std::vector<TaskId> ended;
  for (const TaskId task : tasks) {
    if (state_->tasks.is_finished(task) || state_->tasks[task].is_cancelled) continue;
    state_->tasks.mark_cancelled(task);
    state_->replan_trigger.on_unplanned_branch();
    if (state_->tasks.is_running(task)) {
      state_->stop_attempt(task);
      continue;
    }
    // It may be in a queue, or be the next in line at a throttle.
    ready_->invalidate_queues();
    finish(task, TaskState::cancelled);
    if (!state_->tasks[task].has_succeeded) ended.push_back(task);
  }
  // This comes last, so that none of them is blocked by another.
  for (const TaskId task : ended) tell_children(task);
}

void TaskFlow::cancel_all_if_stopping() {
  ready_->unplaced().clear();
  if (!state_->limits.is_stopping()) return;
  for (const TaskId task : state_->costs->tasks()) {
    if (state_->tasks.is_pending(task)) finish(task, TaskState::cancelled);
  }
}

void TaskFlow::on_checked(TaskId task, TaskState next) {
  state_->tasks.on_checked(task);
  if (next == TaskState::skipped) return skip(task);
  if (next == TaskState::running) return ready_->release_if_ready(task);
  state_->replan_trigger.on_unplanned_branch();
  finish(task, next);
  tell_children(task);
}

void TaskFlow::check_again(TaskId task) {
  state_->tasks.admit(task, true);
  ready_->invalidate_queues();
}

void TaskFlow::expire_join_timers(Seconds now) {
  while (const auto task = join_timers_.take_expired(now)) {
    touched_.push_back(*task);
    review_touched();
  }
}

void TaskFlow::admit_last_task_if_due() {
  const TaskTable& tasks = state_->tasks;
  const auto last = state_->limits.last_task();
  if (!last || tasks.unfinished_count() != 1 || !tasks.is_pending(*last) || tasks[*last].is_admitted) return;
  state_->tasks.admit(*last, false);
  ready_->release_if_ready(*last);
}

void TaskFlow::review_graph() {
  // Parents come first, so that each can pass on how its own parents ended.
  for (const TaskId task : state_->graph().task_order()) {
    const TaskTable::Entry& entry = state_->tasks[task];
    if (entry.has_succeeded || has_ended(entry.state))
      state_->dependencies.on_ended(task, entry.has_succeeded ? TaskState::succeeded : entry.state, touched_);
  }
  touched_.clear();
  review_all();
}

void TaskFlow::review_all() {
  for (const TaskId task : state_->costs->tasks()) touched_.push_back(task);
  review_touched();
}

void TaskFlow::review_touched() {
  // A task that ends without running adds its children to the list.
  for (std::size_t next = 0; next < touched_.size();) review(touched_[next++]);
  touched_.clear();
}

void TaskFlow::review(TaskId task) {
  if (!state_->tasks.is_pending(task) || state_->tasks[task].is_admitted ||
      task == state_->limits.last_task())
    return;
  DependencyTracker& dependencies = state_->dependencies;
  const bool has_branches = !state_->graph().is_plain();
  const TaskState next = dependencies.trigger_of(task, join_timers_.has_expired(task));
  if (next == TaskState::running) {
    if (has_branches && state_->rules_of(task).may_start_without())
      state_->replan_trigger.on_unplanned_branch();
    state_->tasks.admit(task, state_->options.checks_tasks);
    if (state_->options.checks_tasks) unchecked_.push_back(task);
    ready_->release_if_ready(task);
  } else if (next != TaskState::pending) {
    finish(task, next, next == TaskState::skipped ? std::nullopt : dependencies.cause_of_block(task));
    dependencies.on_ended(task, next, touched_);
  } else if (has_branches) {
    throttles_->update(task);
    const std::optional<Seconds>& timeout = state_->rules_of(task).join_timeout;
    if (timeout && !dependencies.parent_results(task).after.empty()) join_timers_.start(task, *timeout);
  }
}

}  // namespace weft::engine
