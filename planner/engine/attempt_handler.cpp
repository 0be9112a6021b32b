#include "planner/engine/attempt_handler.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "planner/model/dag_parts.hpp"

namespace weft::engine {

Attempt AttemptHandler::adopt(const StartAttempt& start, Seconds started) {
  const TaskId task = start.attempt.task;
  if (state_->tasks.is_finished(task)) state_->tasks.reopen(task);
  state_->queues.set_stage(task, Stage::unqueued);
  state_->queues.set_slot(task,
                          {start.node, started, started + state_->estimator.run_time(task, start.node)});
  if (!start.partners.empty()) state_->queues.set_partners(task, start.partners);
  const bool has_local_state = start.iteration > 1 && state_->workflow().has_local_output(task);
  state_->loops.set(
      task, start.iteration - 1,
      has_local_state ? std::optional(LoopTracker::LocalState{start.node, started}) : std::nullopt);
  state_->nodes.acquire(task);
  const Attempt attempt = state_->tasks.start(task, started);
  throttles_->on_started(task);
  ready_->invalidate_queues();
  state_->replan_trigger.on_disruption("tasks have outlived their coordinator");
  return attempt;
}

void AttemptHandler::on_began(TaskId task, NodeId node, Seconds now) {
  state_->tasks.on_began(task, now);
  if (node == state_->queues.node_of(task) || state_->costs->partner_count(task) > 0 ||
      !state_->costs->can_run(task, node))
    return;
  state_->nodes.relocate(task, node);
  state_->queues.set_slot(task, {node, now, now + state_->estimator.run_time(task, node)});
  state_->replan_trigger.on_task_moved();
}

void AttemptHandler::on_ended(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  free_node(end);
  if (aborts_dag(end)) return abort_dag(end);
  if (end.result.outcome == Outcome::success) return succeed(end);
  if (state_->is_called_off(task)) return end_as_cancelled(task);
  switch (end.result.outcome) {
    case Outcome::declined:
      return flow_->skip(task);
    case Outcome::again:
      return next_iteration(task);
    case Outcome::has_read:
      state_->tasks.requeue(task);
      return ready_->hold(task, Hold::expansion);
    case Outcome::crowded_out:
      return on_crowded_out(end);
    default:
      if (is_final_failure(end.result.outcome)) return flow_->give_up(task, TaskState::failed);
      return is_failure(end.result.outcome) ? retry_or_fail(end) : on_interrupted(end);
  }
}

void AttemptHandler::on_returned(TaskId task) {
  state_->nodes.release(task);
  state_->nodes.set_may_hold_tasks(state_->queues.node_of(task), false);
  state_->tasks.uncount_attempt(task);
  state_->is_called_off(task) ? end_as_cancelled(task) : put_back_on_usable_node(task);
}

void AttemptHandler::on_failed_before(TaskId task, int failures, bool for_good) {
  if (!for_good) return state_->retries.on_retries_spent(task, failures);
  if (!state_->tasks.is_pending(task)) return;
  std::erase(ready_->unplaced(), task);
  flow_->give_up(task, TaskState::failed);
}

void AttemptHandler::free_node(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  state_->spending.pay(state_->price_of(task, end.end - end.start));
  state_->nodes.release(task);
  state_->nodes.set_may_hold_tasks(state_->queues.node_of(task), true);
  // A loop's node-local files survive only an iteration that completes.
  const bool loses_state = end.result.outcome != Outcome::again && state_->loops.node_with_state(task);
  if (end.result.outcome == Outcome::success || loses_state) state_->loops.reset(task);
}

bool AttemptHandler::aborts_dag(const AttemptEnd& end) const {
  const TaskId task = end.attempt.task;
  return end.result.exit_code && end.result.exit_code == state_->rules_of(task).abort_status &&
         end.result.outcome != Outcome::crowded_out && !state_->is_called_off(task);
}

void AttemptHandler::abort_dag(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  const std::optional<TaskId> dag = dag_around(state_->workflow(), task);
  if (!dag) state_->limits.abort(task);
  std::vector<TaskId> others;
  for (const TaskId other : state_->costs->tasks()) {
    if (other != task && is_cancelled_by_abort(state_->workflow(), other, dag)) others.push_back(other);
  }
  flow_->cancel(others);
  end.result.outcome == Outcome::success ? succeed(end) : flow_->give_up(task, TaskState::failed);
}

void AttemptHandler::succeed(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  const NodeId node = state_->queues.node_of(task);
  const bool is_remade = state_->tasks[task].has_succeeded;
  flow_->finish(task, TaskState::succeeded);
  state_->health.on_success(command_of(task), node);
  state_->stager.on_outputs_written(task, end.result.output_sizes);
  learn_from(end, node);
  is_remade ? flow_->release_children_of_remade(task) : flow_->tell_children(task);
}

void AttemptHandler::learn_from(const AttemptEnd& success, NodeId node) {
  const TaskId task = success.attempt.task;
  state_->replan_trigger.on_task_ended(task, state_->queues.slot(task), {node, success.start, success.end});
  // A task that spans nodes says little about any one of them, and one iteration says little about a loop.
  const bool is_informative = state_->costs->partner_count(task) == 0 &&
                              state_->workflow().tasks[task].role == Role::work &&
                              !state_->rules_of(task).loops() && !state_->rules_of(task).takes_no_core;
  if (!is_informative || !state_->estimator.learn(success, node)) return;
  state_->replan_trigger.on_disruption(fmt::format("{} runs at {:.0f}% of its measured speed",
                                                   state_->node(node).name,
                                                   100 / state_->estimator.node_slowdowns()[node]));
}

void AttemptHandler::end_as_cancelled(TaskId task) {
  // If the whole run is ending, the task's children have been cancelled already.
  state_->limits.is_stopping() ? flow_->finish(task, TaskState::cancelled)
                               : flow_->give_up(task, TaskState::cancelled);
}

void AttemptHandler::next_iteration(TaskId task) {
  const NodeId node = state_->queues.node_of(task);
  const bool has_local_state = state_->workflow().has_local_output(task);
  state_->health.on_success(command_of(task), node);
  // A loop with node-local files starts over after each failure, so with fresh retries it might never end.
  if (!has_local_state) state_->retries.forget_failures(task);
  const LoopTracker::LocalState local{node, state_->start_of_unsaved_work(task)};
  state_->loops.set(task, state_->loops.iterations_done(task) + 1,
                    has_local_state ? std::optional(local) : std::nullopt);
  put_back_on_usable_node(task);
}

void AttemptHandler::retry_or_fail(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  const NodeId node = state_->queues.node_of(task);
  state_->replan_trigger.on_disruption(fmt::format("{} failed", state_->workflow().tasks[task].name));
  if (placer_->could_run_elsewhere(task) && state_->health.on_failure(task, command_of(task), node, end.end))
    ready_->invalidate_queues();
  const auto delay = state_->retries.on_failure(end, node);
  if (!delay) return flow_->give_up(task, TaskState::failed);
  if (delay->count() > 0) ready_->hold(task, Hold::retry_delay, end.end + *delay);
  placer_->reassign(task, end.end);
  put_back(task);
}

void AttemptHandler::on_crowded_out(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  if (!state_->retries.on_crowded_out(end)) return retry_or_fail(end);
  state_->replan_trigger.on_disruption(
      fmt::format("{} was crowded out", state_->workflow().tasks[task].name));
  placer_->reassign(task, end.end);
  put_back(task);
}

void AttemptHandler::on_interrupted(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  if (end.result.outcome == Outcome::lost_node && !state_->retries.on_node_lost(task))
    return flow_->give_up(task, TaskState::failed);
  ready_->invalidate_queues();
  put_back(task);
}

void AttemptHandler::put_back(TaskId task) {
  state_->tasks.requeue(task);
  throttles_->update(task);
  ready_->put_back(task);
}

void AttemptHandler::put_back_on_usable_node(TaskId task) {
  if (state_->health.state(state_->queues.node_of(task)) != NodeState::up) ready_->invalidate_queues();
  put_back(task);
}

std::size_t AttemptHandler::command_of(TaskId task) {
  const StepId id = state_->workflow().tasks[task].step;
  if (!commands_.contains(id)) commands_.resize(state_->workflow().steps.size());
  if (commands_[id] != 0) return commands_[id];
  const Step& step = state_->workflow().steps[id];
  const auto* const script = std::get_if<std::string>(&step.command);
  const std::string text =
      script != nullptr ? *script
                        : fmt::to_string(fmt::join(std::get<std::vector<std::string>>(step.command), " "));
  // A trace has no commands.
  return commands_[id] = std::hash<std::string>()(text.empty() ? step.name : text);
}

}  // namespace weft::engine
