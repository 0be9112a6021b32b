#pragma once

#include <limits>

#include "weft/model/workflow.hpp"

namespace weft {

/// How a run so far has differed from what was expected of it. An empty table corrects nothing.
struct Corrections {
  struct OfStep {
    /// On its run time at speed 1.
    double factor = 1;
    double busy = 1;
  };

  /// As a node's slowdown: it gets only the tasks that no other node can hold.
  static constexpr double kOutOfUse = std::numeric_limits<double>::infinity();

  IdVector<StepId, OfStep> steps;
  /// By how many times each node computes, and each node's link carries, more slowly.
  PerNode<double> node_slowdowns;
  PerNode<double> link_slowdowns;

  /// What `busy` and a node's slowdown do to a run time that was expected from `estimate`.
  static double stretch(const Estimate& estimate, double busy, double speed, double slowdown) {
    return slowness_of(busy, speed / slowdown) / slowness_of(estimate.busy(), speed);
  }
};

}  // namespace weft
