#pragma once

#include <limits>

#include "weft/model/workflow.hpp"

namespace weft {

/// How a run so far has differed from what was expected of it. An empty table corrects nothing.
struct Corrections {
  struct OfStep {
    /// It multiplies the step's run time at speed 1.
    double factor = 1;
    double busy = 1;
  };

  /// A node with this slowdown gets only the tasks that no other node can hold.
  static constexpr double kOutOfUse = std::numeric_limits<double>::infinity();

  IdVector<StepId, OfStep> steps;
  /// The factors by which each node computes, and its link transfers, more slowly than expected.
  PerNode<double> node_slowdowns;
  PerNode<double> link_slowdowns;

  /// Gives the factor by which `busy` and a node's slowdown change the run time that `estimate` predicts.
  static double stretch(const Estimate& estimate, double busy, double speed, double slowdown) {
    return slowness_of(busy, speed / slowdown) / slowness_of(estimate.busy(), speed);
  }
};

}  // namespace weft
