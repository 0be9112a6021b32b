#pragma once

#include <array>

#include "planner/engine/staging/replica_table.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// Learns during a run how long things take. The logarithm of a task's actual time over its expected time is
/// the sum of three errors: one for all estimates with its basis, one for its step, and one for its node. A
/// Kalman filter shares each miss among them, by how uncertain each still is.
class RuntimeEstimator {
 public:
  explicit RuntimeEstimator(const Costs& costs);
  /// The old costs must still be there.
  void grow(const Costs& grown);

  Seconds run_time(TaskId task, NodeId node) const;
  /// How much longer a task will take that has run for `age`. One that is long overdue is expected to go on
  /// for a while yet.
  Seconds time_left(TaskId task, NodeId node, Seconds age) const;
  /// The task's run time is still a guess.
  bool is_unknown(TaskId task) const;

  /// Both say whether a slowdown changed.
  bool learn(const AttemptEnd& success, NodeId node);
  bool learn(const Delivery& delivery, NodeId to);

  /// The node now stands for another machine.
  void forget_node(NodeId node);

  const PerNode<double>& node_slowdowns() const { return node_slowdowns_; }
  const PerNode<double>& link_slowdowns() const { return link_slowdowns_; }
  Corrections corrections() const;
  /// A margin, as a share of a task's run time, for choosing between nodes. Errors grow with the run time, so
  /// if a task would end at the same time on two nodes, the faster is the safer.
  double caution() const;

 private:
  struct Belief {
    double log = 0;
    double variance = 0;

    /// `weight` is how much this error affects the task, and `total` is the variance of the miss.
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
  /// These move in coarse steps, and stay 1 until the evidence is clear, so that nodes stay in few kinds.
  PerNode<double> node_slowdowns_;
  PerNode<double> link_slowdowns_;
};

}  // namespace weft::engine
