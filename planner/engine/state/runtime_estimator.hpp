#pragma once

#include <array>

#include "planner/engine/staging/replica_table.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft {

/// What a run has shown so far of how long things take. The logarithm of a task's actual over its expected
/// time is taken as the sum of three errors: of all estimates with its basis, of its step, and of its node. A
/// Kalman filter shares each miss among them by how unsure each still is.
class RuntimeEstimator {
 public:
  explicit RuntimeEstimator(const Costs& costs);
  /// The old costs must still be there.
  void grow(const Costs& grown);

  Seconds run_time(TaskId task, NodeId node) const;
  /// Of a task that has run for `age`. One that is long overdue is expected to go on for a while yet.
  Seconds time_left(TaskId task, NodeId node, Seconds age) const;
  /// The task's run time is still a guess.
  bool is_unknown(TaskId task) const;

  /// Both say whether a slowdown changed.
  bool learn(const AttemptEnd& success, NodeId node);
  bool learn(const Delivery& delivery, NodeId to);

  const PerNode<double>& node_slowdowns() const { return node_slowdowns_; }
  const PerNode<double>& link_slowdowns() const { return link_slowdowns_; }
  Corrections corrections() const;
  /// The share of a task's length that a choice of node should count again. Errors grow with the length, so
  /// of two nodes where it is expected to end together, the faster is the safer.
  double caution() const;

 private:
  struct Belief {
    double log = 0;
    double variance = 0;

    /// `weight` is how much of it a task feels, and `total` the variance of the miss.
    void update(double miss, double weight, double total);
  };
  struct OfBasis : Belief {
    /// The variance of a single task's own error.
    double noise = 0;
    int count = 0;
  };
  struct OfStep : Belief {
    float busy = 1;
    bool is_busy_known = false;
  };
  struct OfNode : Belief {
    /// The sign of the last miss, if that was a surprise.
    int surprise = 0;
  };

  const Estimate& estimate_of(TaskId task) const { return costs_->workflow().step_of(task).estimate; }
  const OfBasis& basis_of(const Estimate& estimate) const {
    return bases_.at(static_cast<std::size_t>(estimate.basis()));
  }
  const OfStep& step_of(TaskId task) const { return steps_[costs_->workflow().tasks[task].step]; }
  /// Without the launch.
  Seconds work_time(TaskId task, NodeId node, double slowdown) const;

  const Costs* costs_;
  std::array<OfBasis, 3> bases_;
  IdVector<StepId, OfStep> steps_;
  PerNode<OfNode> nodes_;
  /// In coarse grades, and 1 until the evidence is clear, so that nodes stay in few kinds.
  PerNode<double> node_slowdowns_;
  PerNode<double> link_slowdowns_;
};

}  // namespace weft
