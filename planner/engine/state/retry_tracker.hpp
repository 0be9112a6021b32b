#pragma once

#include <unordered_map>
#include <vector>

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// Remembers what has gone wrong for each task, and says how its next attempt should differ.
class RetryTracker {
 public:
  explicit RetryTracker(const Costs& costs) : costs_(&costs) {}

  /// Gives the delay before the task's retry, or nothing if it has no retry left.
  std::optional<Seconds> on_failure(const AttemptEnd& end, NodeId node);
  void grow(const Costs& grown) { costs_ = &grown; }
  /// Each iteration of a loop has all the retries.
  void forget_failures(TaskId task);
  /// The node now stands for another machine, on which nothing has failed.
  void forget_node(NodeId node);
  /// An earlier job of the run has used up this many retries.
  void on_retries_spent(TaskId task, int count) { tasks_[task].retries_spent = count; }
  /// False if the task has lost so many nodes that it is taken to be the cause.
  bool on_node_lost(TaskId task) { return ++tasks_[task].losses <= kInnocentLosses; }
  /// False if the task was killed for lack of memory even while it ran alone.
  bool on_crowded_out(const AttemptEnd& end);

  bool has_any(TaskId task) const { return find(task) != nullptr; }
  /// The task has lost so many nodes that it now runs alone. One more loss is then its own fault.
  bool is_suspect(TaskId task) const { return has_any(task) && find(task)->losses >= kInnocentLosses; }
  std::ptrdiff_t failures_on(TaskId task, NodeId node) const;
  /// The memory that the task should have, which may be more than any node has.
  Bytes memory(TaskId task) const;
  /// What the task takes of the node while it runs.
  Resources demand(TaskId task, NodeId node) const {
    Resources demand = has_any(task) ? escalated_demand(task, node) : costs_->needs(task);
    if (costs_->workflow().rules_of(task).takes_no_core) demand.cores = 0;
    return demand;
  }
  std::optional<Seconds> timeout(TaskId task) const;

 private:
  static constexpr int kInnocentLosses = 2;
  /// A task that has been crowded out this often runs alone.
  static constexpr int kMostCrowdings = 2;

  struct OfTask {
    std::vector<NodeId> failed_on;
    int losses = 0;
    int crowdings = 0;
    int retries_spent = 0;
    Bytes memory;
    std::optional<Seconds> timeout;
  };

  const OfTask* find(TaskId task) const {
    const auto entry = tasks_.find(task);
    return entry == tasks_.end() ? nullptr : &entry->second;
  }
  Resources escalated_demand(TaskId task, NodeId node) const;

  const Costs* costs_;
  std::unordered_map<TaskId, OfTask> tasks_;
};

}  // namespace weft::engine
