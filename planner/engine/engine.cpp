#include "weft/engine/engine.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// How far from a planned moment still counts as on plan.
Seconds slack_at(Seconds planned) { return Seconds{0.05} + (planned * 0.05); }

}  // namespace

Engine::Engine(const Costs& costs, const Schedule& schedule)
    : costs_(&costs),
      schedule_(&schedule),
      order_(costs.graph().task_order()),
      tasks_(costs.graph().vertex_count()),
      unsettled_(costs.task_count()) {
  std::ranges::stable_sort(order_, {},
                           [&](TaskId task) { return std::pair(schedule[task].start, schedule[task].end); });
  for (const Node& node : costs.platform().nodes) nodes_.add({.free = node.capacity});
  for (const TaskId task : tasks_.ids()) tasks_[task].awaited_parents = costs.graph().parents(task).size();
  for (Turn turn = 0; turn < order_.size(); ++turn) {
    tasks_[order_[turn]].turn = turn;
    enqueue(order_[turn]);
  }
}

Commands Engine::on_tick(Seconds now) {
  for (const NodeId node : nodes_.ids()) dispatch(node, now);
  return std::exchange(commands_, {});
}

Commands Engine::on_attempt_ended(Attempt attempt, Outcome outcome, Seconds now) {
  const TaskId task = attempt.task;
  const Slot& planned = (*schedule_)[task];
  node_of(task).running.erase(tasks_[task].turn);
  node_of(task).free += costs_->needs(task);
  const bool was_on_plan = std::exchange(
      on_plan_, outcome == Outcome::success && std::chrono::abs(now - planned.end) <= slack_at(planned.end));

  std::vector<TaskId> released;
  if (outcome == Outcome::success) {
    released = succeed(task, now);
  } else if (stopping_ && outcome != Outcome::lost_node) {
    settle(task, TaskState::cancelled);
  } else if (!stopping_ && attempt.number <= costs_->workflow().step_of(task).retries) {
    enqueue(task);
  } else {
    fail(task);
  }

  if (was_on_plan && !on_plan_) return on_tick(now);
  dispatch(planned.node, now);
  for (const TaskId child : released) dispatch((*schedule_)[child].node, now);
  return std::exchange(commands_, {});
}

Commands Engine::on_stop() {
  stopping_ = true;
  for (const TaskId task : costs_->tasks()) {
    if (tasks_[task].state == TaskState::pending) settle(task, TaskState::cancelled);
  }
  return std::exchange(commands_, {});
}

bool Engine::is_running(Attempt attempt, NodeId node) const {
  return tasks_.contains(attempt.task) && tasks_[attempt.task].state == TaskState::running &&
         tasks_[attempt.task].attempts == attempt.number && (*schedule_)[attempt.task].node == node;
}

std::vector<Attempt> Engine::running_on(NodeId node) const {
  std::vector<Attempt> attempts;
  for (const Turn turn : nodes_[node].running)
    attempts.push_back({order_[turn], tasks_[order_[turn]].attempts});
  return attempts;
}

void Engine::enqueue(TaskId task) {
  TaskProgress& progress = tasks_[task];
  progress.state = TaskState::pending;
  node_of(task).pending.insert(progress.turn);
  if (progress.awaited_parents == 0) node_of(task).ready.insert(progress.turn);
}

void Engine::settle(TaskId task, TaskState state, std::optional<TaskId> blocked_by) {
  tasks_[task].state = state;
  node_of(task).pending.erase(tasks_[task].turn);
  node_of(task).ready.erase(tasks_[task].turn);
  --unsettled_;
  commands_.emplace_back(SettleTask{task, state, blocked_by});
}

std::vector<TaskId> Engine::succeed(TaskId task, Seconds now) {
  settle(task, TaskState::succeeded);
  succeeded_planned_ += planned_length(task);
  succeeded_actual_ += now - tasks_[task].started;
  const Graph& graph = costs_->graph();
  std::vector<TaskId> released;
  const auto is_released = [&](TaskId child) {
    return --tasks_[child].awaited_parents == 0 && tasks_[child].state == TaskState::pending;
  };
  for (const Arc arc : graph.children(task)) {
    if (!is_released(arc.child)) continue;
    if (!graph.is_join(arc.child)) {
      released.push_back(arc.child);
      continue;
    }
    for (const Arc onward : graph.children(arc.child)) {
      if (is_released(onward.child)) released.push_back(onward.child);
    }
  }
  for (const TaskId child : released) enqueue(child);
  return released;
}

void Engine::fail(TaskId task) {
  settle(task, TaskState::failed);
  for (std::vector<TaskId> unvisited{task}; !unvisited.empty();) {
    const TaskId parent = unvisited.back();
    unvisited.pop_back();
    for (const Arc arc : costs_->graph().children(parent)) {
      if (tasks_[arc.child].state != TaskState::pending) continue;
      tasks_[arc.child].state = TaskState::blocked;
      if (!costs_->graph().is_join(arc.child)) settle(arc.child, TaskState::blocked, task);
      unvisited.push_back(arc.child);
    }
  }
}

bool Engine::is_reserved_for_earlier_task(const NodeProgress& node, Seconds now) const {
  const Turn first = *node.pending.begin();
  if (!on_plan_ || first == *node.ready.begin()) return false;
  const TaskId awaited = order_[first];
  const Seconds due = (*schedule_)[awaited].start;
  // A start that rests on guessed run times is not worth an idle core.
  return !costs_->workflow().step_of(awaited).estimate.is_guess() && now <= due + slack_at(due);
}

void Engine::dispatch(NodeId node, Seconds now) {
  NodeProgress& progress = nodes_[node];
  while (!progress.ready.empty() && !is_reserved_for_earlier_task(progress, now)) {
    const Turn turn = *progress.ready.begin();
    const TaskId task = order_[turn];
    // Letting smaller tasks pass could starve a wide one.
    if (!progress.free.covers(costs_->needs(task))) return;
    progress.free -= costs_->needs(task);
    progress.pending.erase(turn);
    progress.running.insert(progress.ready.extract(turn));
    tasks_[task].state = TaskState::running;
    tasks_[task].started = now;
    commands_.emplace_back(StartAttempt{{task, ++tasks_[task].attempts}, node});
  }
}

}  // namespace weft
