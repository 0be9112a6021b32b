#pragma once

#include <map>

#include "weft/model/costs.hpp"

namespace weft {

/// Tracks which set-ups have run on which nodes, and when they finish, in a plan or a simulated run.
class Deployments {
 public:
  explicit Deployments(const Costs& costs);

  /// Gives the time that the task's set-up takes, or zero if it has none or that has already started on the
  /// node.
  Seconds cost(TaskId task, NodeId node) const;
  /// Gives the time when the task's set-up finishes on the node, or zero if it has none or that has not
  /// started.
  Seconds ready_at(TaskId task, NodeId node) const;
  /// Starts the task's set-up on the node, unless it has already started there.
  void deploy(TaskId task, NodeId node, Seconds start);

 private:
  std::pair<std::size_t, NodeId> key(TaskId task, NodeId node) const {
    return {numbers_[costs_->workflow().tasks[task].step], node};
  }

  const Costs* costs_;
  /// Steps with the same set-up have the same number. It is empty if no step has a set-up.
  IdVector<StepId, std::size_t> numbers_;
  std::map<std::pair<std::size_t, NodeId>, Seconds> ready_;
};

}  // namespace weft
