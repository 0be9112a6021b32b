#include <algorithm>

#include "planner/engine/engine.hpp"

namespace weft {

Engine::NodePenalty Engine::penalty_of(TaskId task, NodeId node) const {
  const Bytes room = costs_->platform().nodes[node].capacity.memory;
  return {health_.state(node) == NodeState::lost, health_.state(node) == NodeState::quarantined,
          std::max(retries_.memory(task), room).count - room.count, cost_tracker_.excludes(node),
          retries_.failures_on(task, node)};
}

bool Engine::may_move(TaskId task, NodeId node) const {
  if (const auto own = node_with_loop_state(task)) return node == own;
  return costs_->can_run(task, node) && penalty_of(task, node) <= penalty_of(task, queues_.node_of(task));
}

/// To a node that has failed it, but not others, rather than wait many times its length.
bool Engine::is_worth_going_back(TaskId task, NodeId node, Seconds wait) const {
  constexpr Seconds kAnyWait{10};
  constexpr double kLengths = 4;
  return retries_.failures_on(task, node) > 0 && health_.failures_in_a_row(node) <= 1 &&
         costs_->platform().nodes[node].capacity.memory >= retries_.memory(task) &&
         wait > kAnyWait + (estimator_.run_time(task, node) * kLengths);
}

bool Engine::could_run_elsewhere(TaskId task) const {
  for (const NodeId node : nodes_.ids()) {
    if (node != queues_.node_of(task) && costs_->can_run(task, node)) return true;
  }
  return false;
}

/// A quick choice, which a replan may better.
void Engine::reassign(TaskId task, PerNode<Seconds>& loads, Seconds now) {
  const auto cost_on = [&](NodeId node) {
    return std::pair(penalty_of(task, node), loads[node] + estimator_.run_time(task, node));
  };
  NodeId best = queues_.node_of(task);
  auto least = cost_on(best);
  for (const NodeId node : nodes_.ids()) {
    if (!costs_->can_run(task, node) || node_with_loop_state(task)) continue;
    if (const auto cost = cost_on(node); cost < least) std::tie(best, least) = std::pair(node, cost);
  }
  if (best != queues_.node_of(task)) replan_trigger_.on_task_moved();
  queues_.set_slot(task, {best, now + loads[best], now + least.second});
  loads[best] += busy_time(task, best);
}

Seconds Engine::busy_time(TaskId task, NodeId node) const {
  return estimator_.run_time(task, node) * costs_->needs(task).cores /
         costs_->platform().nodes[node].capacity.cores;
}

/// Each node's tasks are taken to be like this one.
void Engine::reassign(TaskId task, Seconds now) {
  PerNode<Seconds> loads(nodes_.size());
  for (const NodeId node : nodes_.ids()) {
    const int lacking = queues_.promised_on(node).cores + costs_->needs(task).cores - nodes_[node].free.cores;
    if (costs_->can_run(task, node) && lacking > 0) loads[node] = busy_time(task, node) * lacking;
  }
  reassign(task, loads, now);
}

void Engine::reassign_all(const std::vector<TaskId>& unfinished, Seconds now) {
  PerNode<Seconds> loads(nodes_.size());
  std::vector<TaskId> misplaced;
  for (const TaskId task : unfinished) {
    if (tasks_[task].state == TaskState::pending &&
        penalty_of(task, queues_.node_of(task)) != NodePenalty{}) {
      misplaced.push_back(task);
    } else {
      loads[queues_.node_of(task)] += busy_time(task, queues_.node_of(task));
    }
  }
  stranded_.clear();
  for (const TaskId task : misplaced) {
    reassign(task, loads, now);
    if (health_.state(queues_.node_of(task)) == NodeState::lost) stranded_.push_back(task);
  }
  for (const TaskId task : unfinished) {
    if (costs_->partner_count(task) > 0 && tasks_[task].state == TaskState::pending &&
        !choose_extra_nodes(task))
      stranded_.push_back(task);
  }
}

std::optional<TaskId> Engine::stranded_task() const {
  const auto task =
      std::ranges::find(stranded_, TaskState::pending, [&](TaskId any) { return tasks_[any].state; });
  return task == stranded_.end() ? std::nullopt : std::optional(*task);
}

}  // namespace weft
