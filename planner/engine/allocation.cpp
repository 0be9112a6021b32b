#include <algorithm>

#include "planner/engine/engine.hpp"

namespace weft {

/// A guess is no reason to hold a task back.
bool Engine::ends_in_time(TaskId task, NodeId node, Seconds now) const {
  if (deadline_ == kNever || estimator_.is_unknown(task) || workflow().tasks[task].role != Role::work)
    return true;
  const double iterations = workflow().step_of(task).estimate.scenario().iterations;
  const auto is_quick_enough = [&](NodeId any) {
    return now + (estimator_.run_time(task, any) / iterations) <= deadline_;
  };
  return is_quick_enough(node) && std::ranges::all_of(queues_.partners_of(task), is_quick_enough);
}

void Engine::move_or_defer(TaskId task, Seconds now) {
  NodeId fastest = queues_.node_of(task);
  for (const NodeId node : nodes_.ids()) {
    if (may_move(task, node) && estimator_.run_time(task, node) < estimator_.run_time(task, fastest))
      fastest = node;
  }
  if (options_.policy != Policy::fixed && ends_in_time(task, fastest, now)) {
    replan_trigger_.on_task_moved();
    return move(task, {fastest, now, now + estimator_.run_time(task, fastest)});
  }
  deferred_ = task;
  set_aside(task);
  for (const NodeId node : nodes_.ids()) mark_dirty(node);
}

bool Engine::is_out_of_time() const {
  if (finished() || stopping_ || (!deferred_ && !is_past_deadline_)) return false;
  if (has_running_task()) return false;
  if (is_past_deadline_) return true;
  for (const NodeId node : nodes_.ids()) {
    if (queues_.promised_on(node).cores > 0) return false;
  }
  return pauses_.empty() || pauses_.begin()->first >= deadline_;
}

std::vector<NodeId> Engine::spare_nodes(Seconds now) const {
  PerNode<bool> is_needed(nodes_.size());
  Seconds time_left = forecast() - now;
  std::size_t idle = 0;
  for (const NodeId node : nodes_.ids()) {
    // Any idle node might yet take a task that waits for room.
    if (!queues_.ready_on(node).empty() || needs_recovery_) return {};
    is_needed[node] = health_.state(node) == NodeState::lost || !stager_.fetchers_from(node).empty();
    idle += !is_needed[node] && nodes_[node].running.empty() ? 1 : 0;
    for (const TaskId task : nodes_[node].running)
      time_left = later(time_left, estimator_.time_left(task, node, now - tasks_[task].started));
  }
  if (idle == 0 || time_left < kWorthGivingBack || options_.policy == Policy::fifo) return {};

  for (const TaskId task : queues_.order()) {
    if (has_ended(tasks_[task].state)) continue;
    // What the workflow grows by may need any node.
    if (workflow().expansions.contains(task)) return {};
    is_needed[queues_.node_of(task)] = true;
    for (const NodeId partner : queues_.partners_of(task)) is_needed[partner] = true;
  }
  for (const auto& [file, holders] : awaited_copies()) {
    if (std::ranges::none_of(holders, [&](NodeId node) -> bool { return is_needed[node]; }))
      is_needed[holders.front()] = true;
  }
  std::vector<NodeId> spare;
  for (const NodeId node : nodes_.ids()) {
    if (!is_needed[node]) spare.push_back(node);
  }
  return spare;
}

double Engine::price_of(TaskId task, Seconds length) const {
  const PerNode<Node>& nodes = costs_->platform().nodes;
  double price = cost_tracker_.price_of(nodes[queues_.node_of(task)], costs_->needs(task), length);
  for (const NodeId partner : queues_.partners_of(task))
    price += cost_tracker_.price_of(nodes[partner], costs_->needs(task), length);
  return price;
}

void Engine::on_node_given_back(NodeId node, Seconds now) {
  cost_tracker_.on_node_given_back(node, costs_->platform().nodes[node], now);
  health_.on_lost(node);
  stager_.lose(node);
  needs_recovery_ = true;
}

}  // namespace weft
