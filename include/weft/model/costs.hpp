#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "weft/model/corrections.hpp"
#include "weft/model/network.hpp"
#include "weft/model/node_kinds.hpp"

namespace weft {

enum class CostModel : std::uint8_t {
  /// As in a real run, starting a task takes time and only node-local files are transferred.
  real,
  /// As in the scheduling papers, every file on an edge is transferred and there is no other overhead.
  classic,
};

/// The run time of a task on a node that cannot hold it.
inline constexpr Seconds kNever{std::numeric_limits<double>::infinity()};
/// The run time, at speed 1, of a task with no estimate.
inline constexpr Seconds kGuessedEstimate{1};
/// The time from a task's end to the start of its child, which takes two messages, a journal record and a new
/// process.
inline constexpr Seconds kLaunchCost{0.001};

/// One task's run times, indexed by the kind of node.
struct RunTimes {
  /// The part that does not scale with speed: the launch cost, a time stated for that kind, or kNever.
  const Seconds* fixed;
  Seconds work;
  /// The effective speeds for this task, which differ from the nodes' own if it spends time waiting.
  const double* speeds;

  Seconds operator[](std::size_t kind) const { return fixed[kind] + (work / speeds[kind]); }
};

/// Says how long a workflow's tasks and transfers take on a platform. Both must outlive it. A join takes no
/// time and needs no resources.
class Costs {
 public:
  /// Throws a FileError for a task that no node can hold.
  Costs(const Workflow& workflow, const Platform& platform, CostModel model = CostModel::real,
        const Corrections& corrections = {});

  const Workflow& workflow() const { return *workflow_; }
  const Platform& platform() const { return *platform_; }
  CostModel model() const { return model_; }
  Seconds launch_cost() const { return model_ == CostModel::real ? kLaunchCost : Seconds{0}; }
  const Graph& graph() const { return workflow_->graph; }
  const NodeKinds& kinds() const { return kinds_; }
  const Network& network() const { return network_; }
  std::size_t task_count() const { return workflow_->tasks.size(); }
  std::size_t node_count() const { return platform_->nodes.size(); }
  IdRange<TaskId> tasks() const { return workflow_->tasks.ids(); }
  IdRange<NodeId> nodes() const { return platform_->nodes.ids(); }

  /// Lists each different set of needs once. The first is that of a join.
  const IdVector<NeedId, Resources>& distinct_needs() const { return needs_; }
  NeedId need_of(TaskId task) const { return tasks_[task].need; }
  const Resources& needs(TaskId task) const { return needs_[need_of(task)]; }

  /// How many nodes the task takes besides the one in its slot.
  int partner_count(TaskId task) const {
    return has_gangs_ && !graph().is_join(task) ? workflow_->step_of(task).nodes - 1 : 0;
  }

  RunTimes run_times(TaskId task) const {
    const std::size_t first = tasks_[task].row * kinds_.size();
    return {&fixed_times_[first], tasks_[task].work, &speeds_[first]};
  }
  Seconds run_time(TaskId task, NodeId node) const { return run_times(task)[kinds_.of(node)]; }
  bool can_run(TaskId task, NodeId node) const { return run_times(task).fixed[kinds_.of(node)] != kNever; }
  /// The mean is over the nodes that can run the task.
  Seconds mean_run_time(TaskId task) const {
    return row_of(task).mean_fixed + (tasks_[task].work * row_of(task).mean_slowness);
  }
  Seconds least_run_time(TaskId task) const { return run_times(task)[row_of(task).fastest_kind]; }
  /// Gives the minimum, over all nodes, of the task's run time multiplied by the node's speed.
  Seconds least_work(TaskId task) const {
    return row_of(task).least_fixed_work + (tasks_[task].work * row_of(task).least_work_factor);
  }

  /// Gives the files that are transferred if the edge's tasks run on different nodes.
  const Payload& moved(const Edge& edge) const { return edge.*moved_; }
  Seconds transfer_time(const Edge& edge, NodeId from, NodeId to) const {
    return from == to ? Seconds{0} : network_.wire(from, to).time_for(moved(edge));
  }
  /// The mean is over all pairs of different nodes.
  Seconds mean_transfer_time(const Edge& edge) const { return network_.mean_wire().time_for(moved(edge)); }

  /// Messages that tell the user which of these times are guesses.
  const std::vector<std::string>& caveats() const { return caveats_; }

 private:
  /// Tasks that differ only in their work share a row of the tables, which keeps a million tasks small.
  struct TaskCost {
    Seconds work{0};
    std::uint32_t row = 0;
    NeedId need{};
  };
  /// Both vectors are indexed by the kind of node.
  struct Row {
    std::vector<Seconds> fixed;
    std::vector<double> speeds;

    auto operator<=>(const Row&) const = default;
  };
  struct RowSummary {
    Seconds mean_fixed{0};
    double mean_slowness = 0;
    Seconds least_fixed_work = kNever;
    double least_work_factor = kNever.count();
    std::uint32_t fastest_kind = 0;
  };

  const RowSummary& row_of(TaskId task) const { return rows_[tasks_[task].row]; }
  IdVector<StepId, TaskCost> cost_steps(const Corrections& corrections);
  Resources needs_of(const Step& step) const;
  Row row_for(const Step& step, const Resources& needs, Corrections::OfStep correction,
              const PerNode<double>& slowdowns);
  std::vector<Seconds> stated_times(const Step& step);
  std::uint32_t add_row(const Row& row, bool has_work);

  const Workflow* workflow_;
  const Platform* platform_;
  CostModel model_;
  Payload Edge::* moved_;
  NodeKinds kinds_;
  Network network_;
  PerTask<TaskCost> tasks_;
  IdVector<NeedId, Resources> needs_;
  std::vector<Seconds> fixed_times_;  // rows × kinds
  std::vector<double> speeds_;        // rows × kinds
  std::vector<RowSummary> rows_;
  std::vector<std::string> caveats_;
  bool has_gangs_ = false;
};

}  // namespace weft
