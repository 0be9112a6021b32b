#include "planner/engine/replanning/plan_updater.hpp"

#include "planner/engine/replanning/snapshot.hpp"

namespace weft::engine {

std::optional<ReplanInput> PlanUpdater::input_if_due(Seconds now) {
  const std::size_t unfinished = state_->tasks.unfinished_count();
  if (!state_->limits.allows_starts() || unfinished == 0 || !ready_->are_queues_valid()) return std::nullopt;
  // A long wait in the queue stretches the forecast, and with it the usual gap between replans.
  auto reason =
      state_->replan_trigger.take_reason(now, unfinished, state_->jobs.is_elastic() ? Seconds{30} : kNever);
  if (!reason) return std::nullopt;
  recoveries_at_snapshot_ = recovery_->count();
  ReplanInput input = snapshot_of(*state_, now, std::move(*reason));
  for (const TaskId task : input.order) input.tasks[task].is_blocked = state_->tasks[task].awaits_check;
  input.keeps_layout = !policy_->adopts_replans();
  return input;
}

std::optional<Replan> PlanUpdater::on_replanned(const ReplanResult& result, Seconds now) {
  if (recovery_->count() != recoveries_at_snapshot_ || !ready_->are_queues_valid()) {
    state_->replan_trigger.on_replan_outdated(result.reason);
    return std::nullopt;
  }
  const bool adopts = policy_->adopts_replans() && !state_->limits.is_stopping();
  const auto replan =
      state_->replan_trigger.on_replanned({now, result.reason, adopts ? adopt(result) : 0, result.makespan});
  return adopts ? replan : std::nullopt;
}

ReplanResult PlanUpdater::plan_afresh(Seconds now) {
  ReplanInput input = snapshot_of(*state_, now, "the workflow grew");
  // In the present order, new tasks come after the children that now wait for them.
  input.order = state_->graph().task_order();
  std::erase_if(input.order, [&](TaskId task) { return state_->tasks.is_finished(task); });
  ReplanResult result = plan_the_rest(input);
  if (follows_plan(state_->options.policy)) adopt(result);
  state_->replan_trigger.on_planned_afresh(result.makespan, now);
  return result;
}

std::size_t PlanUpdater::adopt(const ReplanResult& result) {
  RunQueues& queues = state_->queues;
  state_->spending.exclude(result.excluded);
  state_->holds.lift_all(Hold::job);
  provisioner_->adopt(result.jobs);
  std::size_t moved = 0;
  std::vector<TaskId> dequeued;
  for (const TaskId task : result.order) {
    const Slot& slot = result.schedule[task];
    if (state_->tasks.is_running(task) && slot.node == queues.node_of(task))
      queues.set_slot(task, {slot.node, state_->tasks[task].started, slot.end});
    if (!state_->tasks.is_pending(task)) continue;
    if (queues.stage(task) != Stage::waiting) {
      queues.set_stage(task, Stage::unplaced);
      dequeued.push_back(task);
    }
    if (!placer_->may_move(task, slot.node)) continue;
    moved += slot.node == queues.node_of(task) ? 0 : 1;
    queues.set_slot(task, slot);
    if (const auto partners = result.schedule.partners.find(task); partners != result.schedule.partners.end())
      queues.set_partners(task, partners->second);
  }
  throttles_->forget_waiting();
  queues.set_order(result.order);
  state_->stager.place_all_again();
  for (const TaskId task : dequeued) ready_->enqueue(task);
  state_->nodes.mark_all_dirty();
  return moved;
}

}  // namespace weft::engine
