#include <algorithm>

#include "weft/engine/engine.hpp"

namespace weft {

Engine::Objections Engine::objections(TaskId task, NodeId node) const {
  const Bytes room = costs_->platform().nodes[node].capacity.memory;
  return {health_.state(node) == NodeState::lost, health_.state(node) == NodeState::set_aside,
          std::max(setbacks_.memory(task), room).count - room.count, purse_.shuns(node),
          setbacks_.failures_on(task, node)};
}

bool Engine::may_move(TaskId task, NodeId node) const {
  if (const auto own = node_with_loop_state(task)) return node == own;
  return costs_->can_run(task, node) && objections(task, node) <= objections(task, agenda_.node_of(task));
}

/// To a node that has failed it, but not others, rather than wait many times its length.
bool Engine::is_worth_going_back(TaskId task, NodeId node, Seconds wait) const {
  constexpr Seconds kAnyWait{10};
  constexpr double kLengths = 4;
  return setbacks_.failures_on(task, node) > 0 && health_.failures_in_a_row(node) <= 1 &&
         costs_->platform().nodes[node].capacity.memory >= setbacks_.memory(task) &&
         wait > kAnyWait + (pace_.run_time(task, node) * kLengths);
}

bool Engine::could_run_elsewhere(TaskId task) const {
  for (const NodeId node : nodes_.ids()) {
    if (node != agenda_.node_of(task) && costs_->can_run(task, node)) return true;
  }
  return false;
}

/// A quick choice, which a replan may better.
void Engine::rehome(TaskId task, PerNode<Seconds>& loads, Seconds now) {
  const auto cost_on = [&](NodeId node) {
    return std::pair(objections(task, node), loads[node] + pace_.run_time(task, node));
  };
  NodeId best = agenda_.node_of(task);
  auto least = cost_on(best);
  for (const NodeId node : nodes_.ids()) {
    if (!costs_->can_run(task, node) || node_with_loop_state(task)) continue;
    if (const auto cost = cost_on(node); cost < least) std::tie(best, least) = std::pair(node, cost);
  }
  if (best != agenda_.node_of(task)) drift_.on_task_moved();
  agenda_.set_slot(task, {best, now + loads[best], now + least.second});
  loads[best] += busy_time(task, best);
}

Seconds Engine::busy_time(TaskId task, NodeId node) const {
  return pace_.run_time(task, node) * costs_->needs(task).cores /
         costs_->platform().nodes[node].capacity.cores;
}

/// Each node's tasks are taken to be like this one.
void Engine::rehome(TaskId task, Seconds now) {
  PerNode<Seconds> loads(nodes_.size());
  for (const NodeId node : nodes_.ids()) {
    const int lacking = agenda_.promised_on(node).cores + costs_->needs(task).cores - nodes_[node].free.cores;
    if (costs_->can_run(task, node) && lacking > 0) loads[node] = busy_time(task, node) * lacking;
  }
  rehome(task, loads, now);
}

void Engine::rehome_all(const std::vector<TaskId>& unfinished, Seconds now) {
  PerNode<Seconds> loads(nodes_.size());
  std::vector<TaskId> homeless;
  for (const TaskId task : unfinished) {
    if (tasks_[task].state == TaskState::pending && objections(task, agenda_.node_of(task)) != Objections{}) {
      homeless.push_back(task);
    } else {
      loads[agenda_.node_of(task)] += busy_time(task, agenda_.node_of(task));
    }
  }
  stranded_.clear();
  for (const TaskId task : homeless) {
    rehome(task, loads, now);
    if (health_.state(agenda_.node_of(task)) == NodeState::lost) stranded_.push_back(task);
  }
  for (const TaskId task : unfinished) {
    if (costs_->partner_count(task) > 0 && tasks_[task].state == TaskState::pending && !muster(task))
      stranded_.push_back(task);
  }
}

std::optional<TaskId> Engine::stranded_task() const {
  const auto task =
      std::ranges::find(stranded_, TaskState::pending, [&](TaskId any) { return tasks_[any].state; });
  return task == stranded_.end() ? std::nullopt : std::optional(*task);
}

}  // namespace weft
