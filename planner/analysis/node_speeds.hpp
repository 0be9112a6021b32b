#pragma once

#include <map>

#include "planner/analysis/actual_path.hpp"

namespace weft {

/// Separates a slow node from a bad estimate, by comparing a task's overrun with that of similar tasks on
/// other nodes.
class NodeSpeeds {
 public:
  /// The status must have a shape, and must outlive this object.
  explicit NodeSpeeds(const RunStatus& status);

  /// What the plan would have given the task on the attempt's node, less the work that earlier attempts have
  /// left for it to go on from. For a loop that has ended, it is the time of one iteration.
  Seconds expected(AttemptRef attempt) const;
  /// Says whether the attempt did all the work that `expected` stands for.
  bool is_complete(AttemptRef attempt) const;
  /// How many times slower than the other nodes the attempt's node was at that time. It is 1 without clear
  /// evidence.
  double slowdown(AttemptRef attempt) const;

 private:
  struct Overrun {
    Seconds time;
    StepId step;
    double log;
  };
  using Medians = std::map<NodeId, double>;

  void add_earlier_work(TaskId task);
  Seconds earlier_work(AttemptRef attempt) const;
  Seconds planned(TaskId task) const;
  Seconds planned_on_node(AttemptRef attempt) const;
  /// The step's median overrun on the other nodes, or else that of all steps.
  std::optional<double> usual_overrun(StepId step, NodeId besides) const;

  const RunStatus* status_;
  PerTask<int> iterations_;
  /// By task and attempt. It leaves out those with none.
  std::map<std::pair<TaskId, std::size_t>, Seconds> earlier_work_;
  /// Each node's overruns are sorted by time.
  PerNode<std::vector<Overrun>> overruns_;
  std::map<StepId, Medians> by_step_;
  Medians all_steps_;
};

}  // namespace weft
