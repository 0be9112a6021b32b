#pragma once

#include <map>

#include "planner/analysis/actual_path.hpp"

namespace weft {

/// Tells a node's part in a task's overrun from that of its estimate, by how its like fared on other nodes.
class NodeSpeeds {
 public:
  /// The status must have a shape, and outlive it.
  explicit NodeSpeeds(const RunStatus& status);

  /// What the plan would have given one iteration of the task on the attempt's node.
  Seconds expected(AttemptRef attempt) const;
  /// How many times slower than the others the attempt's node was around then; 1 without clear evidence.
  double slowdown(AttemptRef attempt) const;

 private:
  struct Overrun {
    Seconds time;
    StepId step;
    double log;
  };
  using Medians = std::map<NodeId, double>;

  Seconds planned(TaskId task) const;
  /// Of the step elsewhere, or failing that of all steps.
  std::optional<double> usual_overrun(StepId step, NodeId besides) const;

  const RunStatus* status_;
  PerTask<int> iterations_;
  /// By time.
  PerNode<std::vector<Overrun>> overruns_;
  std::map<StepId, Medians> by_step_;
  Medians of_all_;
};

}  // namespace weft
