#pragma once

#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

/// Finds another node for a task whose own will not do. Its choices are quick, and a replan may better them.
class Placer {
 public:
  explicit Placer(EngineState& state) : state_(&state) {}

  /// The task can run on the node, and that is no worse a place for it than its own.
  bool may_move(TaskId task, NodeId node) const;
  /// Whether to go back to a node that has failed this task but no others, rather than wait that long.
  bool is_worth_going_back(TaskId task, NodeId node, Seconds wait) const;
  bool could_run_elsewhere(TaskId task) const;
  /// Whether the further job on the node, if it has one, is of the right kind and size for the task.
  bool fits_shape_of_job(TaskId task, NodeId node) const;
  /// Whether that job also has time for it.
  bool fits_job(TaskId task, NodeId node, Seconds now) const;
  /// Whether the task is expected to end by the run's deadline if it starts there now, or to have work to
  /// save by then.
  bool ends_in_time(TaskId task, NodeId node, Seconds now) const;

  /// Gives a task that has failed the best node for its retry.
  void reassign(TaskId task, Seconds now);
  /// Moves each pending task whose node has a penalty. The tasks come in the order of priority.
  void reassign_all(const std::vector<TaskId>& unfinished, Seconds now);
  /// Chooses the partners of a task that spans nodes. False if too few nodes are left.
  bool choose_extra_nodes(TaskId task);
  /// A task that only lost nodes can run.
  std::optional<TaskId> stranded_task() const;

 private:
  /// What speaks against a node for a task, the gravest first.
  struct NodePenalty {
    bool is_lost = false;
    bool is_quarantined = false;
    std::int64_t missing_memory = 0;
    bool is_excluded = false;
    std::ptrdiff_t failures_of_task = 0;

    auto operator<=>(const NodePenalty&) const = default;
  };

  NodePenalty penalty_of(TaskId task, NodeId node) const;
  bool is_unsuited(TaskId task, NodeId node) const;
  /// The node is lost, or no job that the run may ask for there would take the task.
  bool is_out_of_reach(TaskId task, NodeId node) const;
  /// The task's run time, times the share of the node's cores that it takes.
  Seconds busy_time(TaskId task, NodeId node) const;
  /// `loads` says how long each node is busy already.
  void reassign(TaskId task, PerNode<Seconds>& loads, Seconds now);

  EngineState* state_;
  std::vector<TaskId> stranded_;
};

}  // namespace weft::engine
