#pragma once

#include <vector>

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// Knows which nodes are fit for work. A node that fails task after task, while the others do not, is
/// quarantined for a while.
class NodeHealth {
 public:
  /// It adds each QuarantineNode to `commands`.
  NodeHealth(std::size_t node_count, Commands& commands) : commands_(&commands), nodes_(node_count) {}

  void grow(std::size_t node_count) { nodes_.resize(node_count); }

  NodeState state(NodeId node) const { return nodes_[node].state; }
  std::size_t failures_in_a_row(NodeId node) const { return nodes_[node].streak.size(); }
  Seconds next_quarantine_end() const { return next_quarantine_end_; }

  void on_lost(NodeId node) { nodes_[node].state = NodeState::lost; }
  void on_rejoined(NodeId node);
  void on_success(NodeId node);
  // Call this only for a task that another node could have run. This and the next say whether any node's
  // state changed.
  bool on_failure(TaskId task, NodeId node, Seconds now);
  bool end_quarantines_due(Seconds now);

 private:
  struct Tally {
    double attempts = 0;
    double failures = 0;
  };
  struct Record : Tally {
    NodeState state = NodeState::up;
    /// The different tasks that it has failed since its last success.
    std::vector<TaskId> streak;
    Seconds quarantine_time{30};
    Seconds end_quarantine = kNever;
  };

  bool is_at_fault(NodeId node) const;
  void end_quarantine(NodeId node);

  Commands* commands_;
  PerNode<Record> nodes_;
  Tally all_;
  Seconds next_quarantine_end_ = kNever;
};

}  // namespace weft::engine
