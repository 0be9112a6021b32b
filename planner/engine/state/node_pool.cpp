#include "planner/engine/state/node_pool.hpp"

#include <algorithm>

namespace weft::engine {

NodePool::NodePool(const Costs& costs, const RunQueues& queues, const RetryTracker& retries)
    : queues_(&queues), retries_(&retries) {
  grow(costs);
  mark_all_dirty();
}

void NodePool::grow(const Costs& grown) {
  while (nodes_.size() < grown.node_count())
    nodes_.add({.capacity = grown.platform().nodes[static_cast<NodeId>(nodes_.size())].capacity});
  for (Entry& node : nodes_) node.free = node.capacity;
  for (const NodeId node : nodes_.ids()) {
    for (const TaskId task : nodes_[node].seconds) nodes_[node].free -= retries_->demand(task, node);
    for (const TaskId task : nodes_[node].running) {
      nodes_[node].free -= retries_->demand(task, node);
      for (const NodeId partner : queues_->partners_of(task))
        nodes_[partner].free -= retries_->demand(task, partner);
    }
  }
}

void NodePool::set_capacity(NodeId node, const Resources& capacity) {
  nodes_[node].capacity = nodes_[node].free = capacity;
  mark_dirty(node);
}

bool NodePool::has_running_task() const {
  return std::ranges::any_of(nodes_, [](const Entry& node) { return !node.running.empty(); });
}

void NodePool::acquire(TaskId task) {
  const NodeId node = queues_->node_of(task);
  nodes_[node].free -= retries_->demand(task, node);
  nodes_[node].running.push_back(task);
  for (const NodeId partner : queues_->partners_of(task)) {
    nodes_[partner].free -= retries_->demand(task, partner);
    mark_dirty(partner);
  }
  mark_gangs_dirty(node);
}

void NodePool::release(TaskId task) {
  const NodeId node = queues_->node_of(task);
  nodes_[node].running.erase(std::ranges::find(nodes_[node].running, task));
  nodes_[node].free += retries_->demand(task, node);
  mark_dirty(node);
  for (const NodeId partner : queues_->partners_of(task)) {
    nodes_[partner].free += retries_->demand(task, partner);
    mark_dirty(partner);
  }
}

void NodePool::acquire_for_second(TaskId task, NodeId node) {
  nodes_[node].seconds.push_back(task);
  nodes_[node].free -= retries_->demand(task, node);
  mark_dirty(node);
}

void NodePool::release_for_second(TaskId task, NodeId node) {
  std::erase(nodes_[node].seconds, task);
  nodes_[node].free += retries_->demand(task, node);
  mark_dirty(node);
}

void NodePool::relocate(TaskId task, NodeId to) {
  release(task);
  nodes_[to].running.push_back(task);
  nodes_[to].free -= retries_->demand(task, to);
  mark_dirty(to);
}

void NodePool::add_dirty(NodeId node) {
  if (!std::exchange(nodes_[node].is_dirty, true)) dirty_.push_back(node);
}

void NodePool::mark_gangs_dirty(NodeId node) {
  for (const Rank rank : queues_->gangs_on(node)) add_dirty(queues_->node_of(queues_->order()[rank]));
}

void NodePool::mark_dirty(NodeId node) {
  add_dirty(node);
  mark_gangs_dirty(node);
}

void NodePool::mark_partners_dirty(TaskId task) {
  for (const NodeId partner : queues_->partners_of(task)) mark_dirty(partner);
}

void NodePool::mark_all_dirty() {
  for (const NodeId node : nodes_.ids()) mark_dirty(node);
}

}  // namespace weft::engine
