#pragma once

#include <span>

#include "planner/schedulers/placement/arrival_table.hpp"
#include "planner/schedulers/placement/node_selector.hpp"

namespace weft {

/// How many tasks from the chain's front can share one node. It is at least one, and a join is always alone.
std::size_t placeable_length(Chain chain, const Costs& costs);

/// A schedule under construction, which every list scheduler fills. A task's parents must be placed before
/// it. A join is placed like a task, but takes no node.
class Placement {
 public:
  explicit Placement(const Costs& costs);
  // Its parts point to each other.
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement() = default;

  /// Puts the chain on the node where it finishes earliest. With a table, it minimises the finish time plus
  /// the remaining cost instead.
  void place_on_best_node(Chain chain, const CostTable* remaining = nullptr);
  /// Puts the chain, which must be placeable as a whole, on the node where its tasks' largest score is least.
  void place_by_score(Chain chain, const NodeSelector::Score& score);
  /// Puts the task in the first gap on `node` that is no earlier than `not_before`.
  void place(TaskId task, NodeId node, Seconds not_before = Seconds{0});
  /// Puts the task where it finishes earliest among these nodes, or among all if none of them can hold it.
  void place_among(TaskId task, std::span<const NodeId> nodes);
  /// Prefetches what placing these tasks will read, because rank order jumps around in a large workflow's
  /// memory.
  void prefetch_for(std::span<const TaskId> tasks, const CostTable* remaining) const;

  // These are for a scheduler that computes the arrivals itself. See NodeSelector and NodeTimelines.
  Slot earliest_slot(TaskId task, NodeId node, Arrivals arrivals) const {
    return selector_.earliest_slot(task, node, arrivals);
  }
  Slot best_slot(TaskId task, Arrivals arrivals, const Seconds* after) {
    return selector_.best_slot(task, arrivals, after);
  }
  Slot earliest_finish(TaskId task, Arrivals arrivals) {
    return best_slot(task, arrivals, selector_.costs_after(task, nullptr));
  }
  void reserve_on_trial(TaskId task, const Slot& slot) { timelines_.reserve_on_trial(task, slot); }
  void end_last_trial() { timelines_.end_last_trial(); }
  /// A task that spans nodes also gets its partners, so its final `slot` may be later than this one.
  void reserve(TaskId task, const Slot& slot);
  /// Reserves the slot on these partners too, without checking that they are free.
  void reserve(TaskId task, const Slot& slot, const std::vector<NodeId>& partners);

  /// Notes that the node already has the set-up that this task needs.
  void note_set_up(TaskId task, NodeId node) { delays_.on_set_up_before(task, node); }
  /// Makes every node a candidate. That is needed when idle nodes of one kind hold different data.
  void consider_all_nodes() { timelines_.consider_all_nodes(); }
  const std::vector<CandidateNodes::Entry>& candidate_nodes() const { return timelines_.candidates(); }
  /// The time after which the node always has room for the task.
  Seconds free_from(TaskId task, NodeId node) const {
    return timelines_[node].free_from(timelines_.demand_of(task));
  }
  const Slot& slot(TaskId task) const { return schedule_[task]; }
  /// Returns the finished schedule, without the joins.
  Schedule take() &&;

 private:
  void place_join(TaskId join);

  const Costs* costs_;
  Schedule schedule_;
  NodeTimelines timelines_;
  Delays delays_;
  ArrivalTable arrivals_;
  NodeSelector selector_;
};

/// Places the chains in order, each with Placement::place_on_best_node.
Schedule place_in_order(const Costs& costs, const Paths& chains, const CostTable* remaining = nullptr);

}  // namespace weft
