#pragma once

#include "planner/engine/state/retry_tracker.hpp"
#include "planner/engine/state/run_queues.hpp"

namespace weft::engine {

/// What is running and what is free on each node. It also lists the dirty nodes: those where something has
/// changed, so that a task may now be able to start.
class NodePool {
 public:
  /// The queues say where each task runs, and the retries how much it takes. Both must outlive the pool.
  NodePool(const Costs& costs, const RunQueues& queues, const RetryTracker& retries);
  /// Adds any new nodes, and counts what is free again.
  void grow(const Costs& grown);

  /// A further job may have only part of its node.
  const Resources& capacity_of(NodeId node) const { return nodes_[node].capacity; }
  /// No task may be running there.
  void set_capacity(NodeId node, const Resources& capacity);
  /// It is negative while the node holds tasks that have no core yet.
  const Resources& free_on(NodeId node) const { return nodes_[node].free; }
  /// Oldest first, so the tasks that it only holds come last.
  const std::vector<TaskId>& running_on(NodeId node) const { return nodes_[node].running; }
  bool has_running_task() const;
  /// It runs no task, and no second attempt of one.
  bool is_empty(NodeId node) const { return nodes_[node].running.empty() && nodes_[node].seconds.empty(); }

  /// Takes room for the task on its node, and on the other nodes that it spans.
  void acquire(TaskId task);
  void release(TaskId task);
  /// A second attempt takes room, but is not among the node's running tasks.
  void acquire_for_second(TaskId task, NodeId node);
  void release_for_second(TaskId task, NodeId node);
  /// A running task has turned up on another node than the queues give it.
  void relocate(TaskId task, NodeId to);

  /// A node that has given a task back unstarted holds no more until one of its tasks ends.
  bool may_hold_tasks(NodeId node) const { return nodes_[node].may_hold_tasks; }
  void set_may_hold_tasks(NodeId node, bool may) { nodes_[node].may_hold_tasks = may; }

  void mark_dirty(NodeId node);
  void mark_partners_dirty(TaskId task);
  void mark_all_dirty();
  const std::vector<NodeId>& dirty_nodes() const { return dirty_; }
  /// Calls `visit` for each dirty node, including those that become dirty meanwhile, and leaves none dirty.
  template <class Visit>
  void drain_dirty(Visit visit) {
    for (std::size_t next = 0; next < dirty_.size();) {
      const NodeId node = dirty_[next++];
      nodes_[node].is_dirty = false;
      visit(node);
    }
    dirty_.clear();
  }

 private:
  struct Entry {
    Resources capacity;
    Resources free;
    std::vector<TaskId> running;
    std::vector<TaskId> seconds;
    bool may_hold_tasks = true;
    bool is_dirty = false;
  };

  void add_dirty(NodeId node);
  /// A task that spans this node is started from its first node, so that one must be looked at too.
  void mark_gangs_dirty(NodeId node);

  const RunQueues* queues_;
  const RetryTracker* retries_;
  PerNode<Entry> nodes_;
  std::vector<NodeId> dirty_;
};

}  // namespace weft::engine
