#include "planner/engine/dispatch/ready_tasks.hpp"

namespace weft::engine {

void ReadyTasks::release_if_ready(TaskId task) {
  if (!are_queues_valid_ || !state_->tasks.is_ready(task)) return;
  if (follows_plan(state_->options.policy) || state_->holds.has(task)) return enqueue(task);
  state_->queues.set_stage(task, Stage::unplaced);
  unplaced_.push_back(task);
}

void ReadyTasks::enqueue(TaskId task) {
  if (state_->holds.has(task)) return state_->queues.set_stage(task, Stage::unplaced);
  if (state_->costs->partner_count(task) > 0) placer_->choose_extra_nodes(task);
  state_->queues.set_stage(task, state_->stager.is_staged(task) ? Stage::ready : Stage::fetching);
  state_->nodes.mark_dirty(state_->queues.node_of(task));
}

void ReadyTasks::put_back(TaskId task) {
  // A parent lost a file while this task ran.
  if (state_->tasks[task].waits_for_parent()) invalidate_queues();
  if (!are_queues_valid_) return;
  state_->stager.place(task);
  enqueue(task);
}

void ReadyTasks::move(TaskId task, const Slot& slot) {
  state_->nodes.mark_dirty(state_->queues.node_of(task));
  state_->queues.set_stage(task, Stage::unplaced);
  state_->queues.set_slot(task, slot);
  state_->stager.place(task);
  enqueue(task);
}

void ReadyTasks::hold(TaskId task, Hold reason, Seconds until) {
  state_->holds.add(task, reason, until);
  state_->queues.set_stage(task, Stage::unplaced);
  state_->nodes.mark_partners_dirty(task);
}

void ReadyTasks::lift_hold(TaskId task, Hold reason) {
  state_->holds.lift(task, reason);
  release_if_ready(task);
}

void ReadyTasks::lift_expired_holds(Seconds now) {
  while (const auto task = state_->holds.lift_expired(now)) release_if_ready(*task);
}

void ReadyTasks::rebuild_queues() {
  are_queues_valid_ = true;
  unplaced_.clear();
  for (const TaskId task : state_->queues.order()) release_if_ready(task);
  state_->nodes.mark_all_dirty();
}

}  // namespace weft::engine
