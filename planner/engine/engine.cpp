#include "planner/engine/engine.hpp"

#include <fmt/core.h>

#include "planner/engine/policies/adaptive_policy.hpp"
#include "planner/engine/policies/fifo_policy.hpp"
#include "planner/engine/policies/fixed_policy.hpp"
#include "planner/engine/spare_nodes.hpp"

namespace weft::engine {

namespace {

std::unique_ptr<DispatchPolicy> make_policy(EngineState& state, Placer& placer, ReadyTasks& ready) {
  if (state.options.policy == Policy::fixed) return std::make_unique<FixedPolicy>(state);
  if (state.options.policy == Policy::fifo) return std::make_unique<FifoPolicy>(state, placer, ready);
  return std::make_unique<AdaptivePolicy>(state, placer, ready);
}

TaskState state_of_expander(Outcome outcome) {
  if (outcome == Outcome::success) return TaskState::succeeded;
  return outcome == Outcome::declined ? TaskState::skipped : TaskState::failed;
}

}  // namespace

Engine::Engine(const Costs& costs, const Plan& plan, EngineOptions options)
    : state_(costs, plan, options), policy_(make_policy(state_, placer_, ready_)) {}

Commands Engine::decide(Seconds now) {
  if (state_.limits.take_deadline_passed(now)) state_.stop_all_attempts();
  speculator_.stop_if_due(now);
  if (!state_.limits.allows_starts()) return take_commands();
  if (state_.health.end_quarantines_due(now) || !ready_.are_queues_valid()) recovery_.recover(now);
  flow_.expire_join_timers(now);
  ready_.lift_expired_holds(now);
  flow_.admit_last_task_if_due();
  if (std::exchange(needs_job_plan_, false)) plan_updater_.plan_afresh(now);
  policy_->dispatch(dispatcher_, now);
  if (state_.jobs.is_elastic()) follow_job_plan(now);
  speculator_.start_if_due(now);
  state_.stager.start_transfers(now);
  return take_commands();
}

void Engine::follow_job_plan(Seconds now) {
  // The end of a job may free tasks that were held for it, and that need another.
  std::size_t commands_before = 0;
  do {
    commands_before = state_.commands.size();
    provisioner_.review(now);
    if (!ready_.are_queues_valid()) recovery_.recover(now);
    policy_->dispatch(dispatcher_, now);
  } while (state_.commands.size() > commands_before);
}

void Engine::on_attempt_ended(const AttemptEnd& end) {
  if (speculator_.second_of(end.attempt.task) != nullptr) return speculator_.replace_first(end);
  speculator_.learn(end);
  provisioner_.on_attempt_ended(end);
  attempts_.on_ended(end);
}

void Engine::on_transfer_ended(FileId file, NodeId node, Arrived arrived, Seconds now) {
  recovery_.on_transfer_ended(file, node, arrived);
  std::vector<TaskId> woken;
  const auto delivery = state_.stager.on_transfer_ended(file, node, arrived == Arrived::yes, now, woken);
  for (const TaskId task : woken) {
    if (state_.queues.stage(task) == Stage::fetching && state_.queues.node_of(task) == node)
      ready_.enqueue(task);
  }
  if (!delivery || state_.costs->model() == CostModel::classic || !state_.estimator.learn(*delivery, node))
    return;
  state_.replan_trigger.on_disruption(fmt::format("a transfer from {} to {} took {}, not {}",
                                                  state_.node(delivery->from).name, state_.node(node).name,
                                                  to_text(delivery->took), to_text(delivery->alone)));
}

void Engine::on_tick(Seconds now) {
  for (const NodeId node : state_.costs->nodes()) {
    for (const TaskId task : state_.nodes.running_on(node)) {
      if (!state_.rules_of(task).takes_no_core)
        state_.replan_trigger.on_task_running(task, state_.queues.slot(task),
                                              now - state_.tasks[task].started, now);
    }
    // It may have been keeping room for a task that is now overdue.
    if (!state_.queues.ready_on(node).empty()) state_.nodes.mark_dirty(node);
  }
}

void Engine::on_stop() {
  state_.limits.stop();
  state_.holds.clear_timers();
  flow_.clear_join_timers();
  flow_.cancel_all_if_stopping();
}

bool Engine::can_grow_at(TaskId task) const {
  // A file of a loop's last iteration that is made again, or arrives late, would replace the next
  // iteration's.
  return state_.workflow().tasks[task].role != Role::subworkflow_end ||
         (!state_.tasks[task].waits_for_parent() &&
          !state_.stager.is_sending(state_.workflow().own_inputs(task)));
}

ReplanResult Engine::grow(const Costs& grown, std::span<const std::pair<TaskId, Outcome>> expanders,
                          Seconds now) {
  state_.grow(grown);
  speculator_.on_grown();
  ready_.invalidate_queues();
  for (const auto& [task, outcome] : expanders) {
    // It may have been cancelled since it read.
    if (state_.tasks.is_pending(task)) flow_.finish(task, state_of_expander(outcome));
  }
  flow_.cancel_all_if_stopping();
  flow_.review_graph();
  recovery_.recover(now);
  return plan_updater_.plan_afresh(now);
}

ReplanResult Engine::retry(const std::vector<TaskId>& tasks, Seconds now) {
  for (const TaskId task : tasks) {
    state_.tasks.revive(task);
    state_.retries.forget_failures(task);
    state_.holds.lift(task, Hold::retry_delay);
    state_.queues.set_stage(task, Stage::waiting);
  }
  std::vector<TaskId> order = state_.graph().task_order();
  std::erase_if(order, [&](TaskId task) { return state_.tasks.is_finished(task); });
  ready_.invalidate_queues();
  state_.queues.set_order(std::move(order));
  return grow(*state_.costs, {}, now);
}

Seconds Engine::next_wake() const {
  return std::min({state_.health.next_quarantine_end(), state_.holds.next_expiry(), flow_.next_join_expiry(),
                   state_.limits.allows_starts() ? provisioner_.next_review() : kNever});
}

bool Engine::is_running(Attempt attempt, NodeId node) const {
  const TaskId task = attempt.task;
  return state_.tasks.contains(task) && state_.tasks.is_running(task) &&
         state_.tasks[task].attempts == attempt.number && state_.queues.node_of(task) == node;
}

std::vector<Attempt> Engine::running_on(NodeId node) const {
  std::vector<Attempt> attempts;
  for (const TaskId task : state_.nodes.running_on(node))
    attempts.push_back({task, state_.tasks[task].attempts});
  return attempts;
}

bool Engine::has_ready_task() const {
  return policy_->has_backlog() || !state_.nodes.dirty_nodes().empty() || !ready_.unplaced().empty();
}

bool Engine::is_out_of_time() const {
  const RunLimits& limits = state_.limits;
  const bool is_limited = limits.deferred_task() || limits.is_past_deadline();
  if (finished() || limits.is_stopping() || !is_limited || state_.nodes.has_running_task()) return false;
  if (limits.is_past_deadline()) return true;
  for (const NodeId node : state_.costs->nodes()) {
    if (state_.queues.promised_on(node).cores > 0) return false;
  }
  return state_.holds.next_expiry() >= limits.deadline();
}

std::vector<NodeId> Engine::spare_nodes(Seconds now) const {
  return ready_.are_queues_valid() ? find_spare_nodes(state_, now) : std::vector<NodeId>();
}

}  // namespace weft::engine
