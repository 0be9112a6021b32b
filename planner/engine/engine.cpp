#include "planner/engine/engine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace weft {

Engine::Engine(const Costs& costs, const Plan& plan, EngineOptions options)
    : costs_(&costs),
      options_(options),
      queues_(costs, plan),
      health_(costs.node_count(), commands_),
      retries_(costs),
      stager_(costs, queues_, health_, commands_, options.policy == Policy::fifo, options.files_travel),
      estimator_(costs),
      replan_trigger_(costs, plan.makespan),
      dependencies_(costs.workflow()),
      cost_tracker_(costs, plan),
      tasks_(costs.graph().vertex_count()),
      unfinished_(costs.task_count()) {
  for (const Node& node : costs.platform().nodes) nodes_.add({.free = node.capacity});
  for (const NodeId node : nodes_.ids()) mark_dirty(node);
  for (const TaskId task : costs.tasks()) {
    if (rules_of(task).is_last) last_ = task;
  }
  review_all();
}

void Engine::on_tick(Seconds now) {
  for (const NodeId node : nodes_.ids()) {
    for (const TaskId task : nodes_[node].running)
      replan_trigger_.on_task_running(task, queues_.slot(task), now - tasks_[task].started, now);
    if (!queues_.ready_on(node).empty()) mark_dirty(node);
  }
}

void Engine::on_attempt_ended(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  cost_tracker_.pay(price_of(task, end.end - end.start));
  leave_node(task);
  nodes_[queues_.node_of(task)].may_hold = true;
  // What a loop had on its node is gone after anything but a whole iteration.
  if (end.outcome != Outcome::again && (end.outcome == Outcome::success || node_with_loop_state(task)))
    iterations_.erase(task);
  if (end.exit_code && end.exit_code == costs_->workflow().step_of(task).rules().abort_status &&
      !is_called_off(task)) {
    end.outcome == Outcome::success ? succeed(end) : finish(task, TaskState::failed);
    return abort(task);
  }
  if (end.outcome == Outcome::success) return succeed(end);
  if (is_called_off(task)) return finish(task, TaskState::cancelled);
  if (end.outcome == Outcome::declined) return skip(task);
  if (end.outcome == Outcome::again) return next_iteration(end);
  if (end.outcome == Outcome::out_of_iterations || end.outcome == Outcome::refused) return fail(task);
  if (end.outcome == Outcome::has_read) {
    tasks_[task].state = TaskState::pending;
    return set_aside(task);
  }
  if (is_failure(end.outcome)) return retry_or_fail(end);
  if (end.outcome == Outcome::lost_node && !retries_.on_node_lost(task)) return fail(task);
  tasks_[task].state = TaskState::pending;
  needs_recovery_ = true;
  update_throttle(task);
}

void Engine::retry_or_fail(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  const NodeId node = queues_.node_of(task);
  replan_trigger_.on_disruption(fmt::format("{} failed", costs_->workflow().tasks[task].name));
  if (could_run_elsewhere(task)) needs_recovery_ |= health_.on_failure(task, node, end.end);
  const auto delay = retries_.on_failure(end, node);
  if (!delay) return fail(task);
  if (delay->count() > 0) pause(task, end.end + *delay);
  reassign(task, end.end);
  put_back(task);
}

void Engine::on_attempt_returned(Attempt attempt) {
  leave_node(attempt.task);
  nodes_[queues_.node_of(attempt.task)].may_hold = false;
  --tasks_[attempt.task].attempts;
  if (is_called_off(attempt.task)) return finish(attempt.task, TaskState::cancelled);
  needs_recovery_ |= health_.state(queues_.node_of(attempt.task)) != NodeState::up;
  put_back(attempt.task);
}

void Engine::on_attempt_began(TaskId task, NodeId node, Seconds now) {
  tasks_[task].started = now;
  const NodeId planned = queues_.node_of(task);
  if (node == planned || costs_->partner_count(task) > 0 || !costs_->can_run(task, node)) return;
  std::erase(nodes_[planned].running, task);
  nodes_[planned].free += retries_.demand(task, planned);
  nodes_[node].running.push_back(task);
  nodes_[node].free -= retries_.demand(task, node);
  queues_.set_slot(task, {node, now, now + estimator_.run_time(task, node)});
  replan_trigger_.on_task_moved();
  mark_dirty(planned);
  mark_dirty(node);
}

void Engine::on_failed_before(TaskId task, int failures, bool for_good) {
  if (!for_good) return retries_.on_retries_spent(task, failures);
  if (tasks_[task].state != TaskState::pending) return;
  std::erase(unplaced_, task);
  fail(task);
}

void Engine::put_back(TaskId task) {
  tasks_[task].state = TaskState::pending;
  update_throttle(task);
  // A parent was reopened while it ran.
  needs_recovery_ |= tasks_[task].remade_parents > 0;
  if (needs_recovery_) return;
  stager_.place(task);
  queue(task);
}

void Engine::set_aside(TaskId task) {
  tasks_[task].is_paused = true;
  queues_.set_stage(task, Stage::unplaced);
  for (const NodeId partner : queues_.partners_of(task)) mark_dirty(partner);
}

void Engine::take_up(TaskId task) {
  tasks_[task].is_paused = false;
  if (is_ready(task)) release(task);
}

void Engine::pause(TaskId task, Seconds until) {
  pauses_.emplace(until, task);
  set_aside(task);
}

void Engine::end_pauses(Seconds now) {
  while (!pauses_.empty() && pauses_.begin()->first <= now)
    take_up(pauses_.extract(pauses_.begin()).value().second);
}

void Engine::on_transfer_ended(FileId file, NodeId node, Arrived arrived, Seconds now) {
  if (arrived == Arrived::no_such_copy && stager_.is_awaited(file)) {
    stager_.drop_source(file, node);
    needs_recovery_ = true;
  }
  // It got away from a node that is lost.
  needs_recovery_ |= arrived == Arrived::yes && !stager_.has_copy(file) && stager_.is_awaited(file);
  std::vector<TaskId> woken;
  const auto delivery = stager_.on_transfer_ended(file, node, arrived == Arrived::yes, now, woken);
  for (const TaskId task : woken) {
    if (queues_.stage(task) == Stage::fetching && queues_.node_of(task) == node) queue(task);
  }
  if (!delivery || costs_->model() == CostModel::classic || !estimator_.learn(*delivery, node)) return;
  const PerNode<Node>& nodes = costs_->platform().nodes;
  replan_trigger_.on_disruption(fmt::format("a transfer from {} to {} took {}, not {}",
                                            nodes[delivery->from].name, nodes[node].name,
                                            to_text(delivery->took), to_text(delivery->alone)));
}

void Engine::on_stop() {
  stopping_ = true;
  unplaced_.clear();
  pauses_.clear();
  waits_.clear();
  for (const TaskId task : costs_->tasks()) {
    if (tasks_[task].state == TaskState::pending) finish(task, TaskState::cancelled);
  }
}

Commands Engine::decide(Seconds now) {
  if (now >= deadline_ && !std::exchange(is_past_deadline_, true)) stop_running();
  if (!stopping_ && !is_past_deadline_) {
    if (health_.end_quarantines_due(now) || needs_recovery_) recover(now);
    tend_waits(now);
    end_pauses(now);
    release_last_if_due();
    if (options_.policy == Policy::adaptive) spare_slowed_nodes(now);
    dispatch_stirred(now);
    if (options_.policy == Policy::fifo) hand_out_fifo(now);
    if (options_.policy == Policy::adaptive && replan_trigger_.is_off_plan()) share_work(now);
    stager_.start_transfers(now);
  }
  return std::exchange(commands_, {});
}

bool Engine::is_running(Attempt attempt, NodeId node) const {
  return tasks_.contains(attempt.task) && tasks_[attempt.task].state == TaskState::running &&
         tasks_[attempt.task].attempts == attempt.number && queues_.node_of(attempt.task) == node;
}

std::vector<Attempt> Engine::running_on(NodeId node) const {
  std::vector<Attempt> attempts;
  for (const TaskId task : nodes_[node].running) attempts.push_back({task, tasks_[task].attempts});
  return attempts;
}

void Engine::mark_dirty(NodeId node) {
  if (!std::exchange(nodes_[node].is_dirty, true)) dirty_.push_back(node);
  stir_gangs_on(node);
}

void Engine::queue(TaskId task) {
  if (tasks_[task].is_paused) return queues_.set_stage(task, Stage::unplaced);
  if (costs_->partner_count(task) > 0) choose_extra_nodes(task);
  queues_.set_stage(task, stager_.is_staged(task) ? Stage::ready : Stage::fetching);
  mark_dirty(queues_.node_of(task));
}

void Engine::release(TaskId task) {
  // A recovery releases all that is ready.
  if (needs_recovery_) return;
  if (options_.policy != Policy::fifo || tasks_[task].is_paused) return queue(task);
  queues_.set_stage(task, Stage::unplaced);
  unplaced_.push_back(task);
}

void Engine::leave_node(TaskId task) {
  NodeProgress& node = nodes_[queues_.node_of(task)];
  node.running.erase(std::ranges::find(node.running, task));
  node.free += retries_.demand(task, queues_.node_of(task));
  mark_dirty(queues_.node_of(task));
  for (const NodeId partner : queues_.partners_of(task)) {
    nodes_[partner].free += retries_.demand(task, partner);
    mark_dirty(partner);
  }
}

void Engine::finish(TaskId task, TaskState state, std::optional<TaskId> blocked_by) {
  tasks_[task].state = state;
  queues_.set_stage(task, Stage::unqueued);
  mark_dirty(queues_.node_of(task));
  for (const NodeId partner : queues_.partners_of(task)) mark_dirty(partner);
  --unfinished_;
  commands_.emplace_back(FinishTask{task, state, blocked_by});
  stager_.on_reader_ended(task);
  update_throttle(task);
}

void Engine::succeed(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  const NodeId node = queues_.node_of(task);
  finish(task, TaskState::succeeded);
  tasks_[task].result_is_valid = true;
  const bool is_remade = std::exchange(tasks_[task].has_succeeded, true);
  health_.on_success(node);
  stager_.on_outputs_written(task, end.output_sizes);
  replan_trigger_.on_task_ended(task, queues_.slot(task), {node, end.start, end.end});
  // A task that spans nodes says little of any one of them, and one iteration little of a loop.
  const bool is_telling = costs_->partner_count(task) == 0 && workflow().tasks[task].role == Role::work &&
                          !rules_of(task).loops();
  if (is_telling && estimator_.learn(end, node)) {
    replan_trigger_.on_disruption(fmt::format("{} runs at {:.0f}% of its measured speed",
                                              costs_->platform().nodes[node].name,
                                              100 / estimator_.node_slowdowns()[node]));
  }

  is_remade ? release_remade_for(task) : tell_children(task);
}

void Engine::release_remade_for(TaskId task) {
  const Graph& graph = costs_->graph();
  const auto is_released = [&](TaskId child) {
    return --tasks_[child].remade_parents == 0 && (graph.is_join(child) || is_ready(child));
  };
  for (const Arc arc : graph.children(task)) {
    if (!is_released(arc.child)) continue;
    if (!graph.is_join(arc.child)) {
      release(arc.child);
      continue;
    }
    for (const Arc onward : graph.children(arc.child)) {
      if (is_released(onward.child)) release(onward.child);
    }
  }
}

void Engine::fail(TaskId task) {
  finish(task, TaskState::failed);
  // Those that were admitted on its earlier success are for a recovery to find.
  needs_recovery_ |= tasks_[task].has_succeeded;
  if (!tasks_[task].has_succeeded) tell_children(task);
}

}  // namespace weft
