#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

enum class CostModel : std::uint8_t {
  /// What the engine does: starting a task takes time, and only node-local files travel.
  real,
  /// The papers': every file on an edge travels, and nothing else costs.
  classic,
};

/// The run time of a task on a node that cannot hold it.
inline constexpr Seconds kNever{std::numeric_limits<double>::infinity()};
/// The run time, at speed 1, of a task with no estimate.
inline constexpr Seconds kGuessedEstimate{1};
/// From a task's end to the start of its successor: two messages, a journal record and a process.
inline constexpr Seconds kLaunchCost{0.003};

/// How long a workflow's tasks and transfers take on a platform. Both must outlive it.
class Costs {
 public:
  /// Throws a FileError for a task that no node can hold.
  Costs(const Workflow& workflow, const Platform& platform, CostModel model);

  const Workflow& workflow() const { return *workflow_; }
  const Platform& platform() const { return *platform_; }
  const Graph& graph() const { return workflow_->graph; }
  std::size_t task_count() const { return workflow_->tasks.size(); }
  std::size_t node_count() const { return platform_->nodes.size(); }
  IdRange<TaskId> tasks() const { return workflow_->tasks.ids(); }
  IdRange<NodeId> nodes() const { return platform_->nodes.ids(); }

  const Resources& needs(TaskId task) const { return workflow_->step_of(task).needs; }
  /// By node index.
  std::span<const Seconds> run_times(TaskId task) const {
    return {&run_times_[index_of(workflow_->tasks[task].step) * node_count()], node_count()};
  }
  Seconds run_time(TaskId task, NodeId node) const { return run_times(task)[index_of(node)]; }
  bool can_run(TaskId task, NodeId node) const { return run_time(task, node) != kNever; }
  /// Over the nodes that can run it.
  Seconds mean_run_time(TaskId task) const { return mean_run_times_[workflow_->tasks[task].step]; }

  Seconds transfer_time(const Edge& edge, NodeId from, NodeId to) const {
    if (from == to) return Seconds{0};
    return time_on(edge,
                   wires_.empty() ? mean_wire_ : wires_[(index_of(from) * node_count()) + index_of(to)]);
  }
  /// Over pairs of different nodes.
  Seconds mean_transfer_time(const Edge& edge) const { return time_on(edge, mean_wire_); }

  /// Which of these times rest on a guess.
  const std::vector<std::string>& caveats() const { return caveats_; }

 private:
  struct Wire {
    double seconds_per_file = 0;
    double seconds_per_byte = 0;
  };

  Seconds time_on(const Edge& edge, const Wire& wire) const {
    const Payload& moved = model_ == CostModel::classic ? edge.all : edge.local;
    return Seconds((moved.files * wire.seconds_per_file) + (moved.bytes * wire.seconds_per_byte));
  }
  void time_steps();
  void time_wires();
  void note_guesses();

  const Workflow* workflow_;
  const Platform* platform_;
  CostModel model_;
  std::vector<Seconds> run_times_;  // steps × nodes
  IdVector<StepId, Seconds> mean_run_times_;
  std::vector<Wire> wires_;  // nodes × nodes; empty when all are alike
  Wire mean_wire_;
  std::vector<std::string> caveats_;
};

/// Throws a FileError that names each task that none of the platform's nodes can hold.
void require_needs_met(const Workflow& workflow, const Platform& platform);

}  // namespace weft
