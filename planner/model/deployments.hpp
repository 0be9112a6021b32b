#pragma once

#include <map>

#include "weft/model/costs.hpp"

namespace weft {

/// Which nodes have which set-ups, and from when, in a plan or a simulated run.
class Deployments {
 public:
  explicit Deployments(const Costs& costs);

  /// Zero if the task needs none, or another has begun it there.
  Seconds cost(TaskId task, NodeId node) const;
  /// Zero if it needs none, or none has begun it there.
  Seconds ready_at(TaskId task, NodeId node) const;
  /// Unless another has begun it.
  void deploy(TaskId task, NodeId node, Seconds start);

 private:
  std::pair<std::size_t, NodeId> key(TaskId task, NodeId node) const {
    return {numbers_[costs_->workflow().tasks[task].step], node};
  }

  const Costs* costs_;
  /// Of each step's set-up. Empty if no step has one.
  IdVector<StepId, std::size_t> numbers_;
  std::map<std::pair<std::size_t, NodeId>, Seconds> ready_;
};

}  // namespace weft
