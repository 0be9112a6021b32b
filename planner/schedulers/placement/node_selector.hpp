#pragma once

#include <functional>
#include <vector>

#include "planner/schedulers/cost_table.hpp"
#include "planner/schedulers/paths.hpp"
#include "planner/schedulers/placement/arrivals.hpp"
#include "planner/schedulers/placement/delays.hpp"
#include "planner/schedulers/placement/node_timelines.hpp"

namespace weft {

/// The processor selection phase of list scheduling. It finds the node with the earliest finish time (HEFT),
/// or with the least finish time plus remaining cost (PEFT). It reserves nothing.
class NodeSelector {
 public:
  /// Rates a task that ends at this time on this node. Less is better.
  using Score = std::function<Seconds(TaskId, NodeId, Seconds)>;

  /// The arguments must outlive it.
  NodeSelector(const Costs& costs, const NodeTimelines& timelines, const Delays& delays);

  /// The slot ends at kNever if the node cannot hold the task.
  Slot earliest_slot(TaskId task, NodeId node, Arrivals arrivals) const;
  /// The slot whose end plus `after[kind of its node]` is least.
  Slot best_slot(TaskId task, Arrivals arrivals, const Seconds* after);
  /// The node on which the largest score among the group's tasks is least.
  /// `arrivals` holds those of each task, one after another.
  NodeId best_node(Chain group, Arrivals arrivals, const Score& score) const;

  /// The task's row of the table, or zeros if there is no table.
  const Seconds* costs_after(TaskId task, const CostTable* remaining) const {
    return remaining == nullptr ? no_costs_.data() : remaining->row(task).data();
  }

 private:
  Slot best_delayed_slot(TaskId task, Arrivals arrivals, const Seconds* after) const;

  const Costs* costs_;
  const NodeTimelines* timelines_;
  const Delays* delays_;
  // These two are scratch space for best_slot.
  std::vector<Seconds> score_bounds_;  // by candidate
  std::vector<Seconds> lengths_;       // by kind of node
  std::vector<Seconds> no_costs_;
};

}  // namespace weft
