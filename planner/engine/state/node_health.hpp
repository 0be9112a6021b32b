#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// Knows which nodes are fit for work. A node that fails task after task, while the others do not, is
/// quarantined for a while. If only one command has failed there, and has not succeeded anywhere, it may be
/// the command's fault. The node then takes no work until another node has tried that, but is not blamed.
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
  // `command` is the same for tasks that run the same command.
  void on_success(std::size_t command, NodeId node);
  // Call this only for a task that another node could have run. This and the next say whether any node's
  // state changed.
  bool on_failure(TaskId task, std::size_t command, NodeId node, Seconds now);
  bool end_quarantines_due(Seconds now);

 private:
  struct Tally {
    double attempts = 0;
    double failures = 0;
  };
  struct Failure {
    TaskId task;
    std::size_t command;
  };
  struct Record : Tally {
    NodeState state = NodeState::up;
    /// The different tasks that it has failed since its last success.
    std::vector<Failure> streak;
    /// Its quarantine has been announced.
    bool is_blamed = false;
    Seconds quarantine_time{30};
    Seconds end_quarantine = kNever;
  };

  bool is_at_fault(NodeId node) const;
  void blame_if_proven(NodeId node);
  /// Takes the failure off the other nodes' streaks. Gives nothing if it is on none, and else whether that
  /// has ended a quarantine.
  std::optional<bool> clear_others(Failure failure, NodeId node);
  void end_quarantine(NodeId node);

  Commands* commands_;
  PerNode<Record> nodes_;
  Tally all_;
  std::unordered_set<std::size_t> have_succeeded_;
  /// These commands have failed on two nodes, and succeeded on none.
  std::unordered_set<std::size_t> fail_everywhere_;
  Seconds next_quarantine_end_ = kNever;
};

}  // namespace weft::engine
