#pragma once

#include <span>

#include "planner/schedulers/cost_table.hpp"
#include "planner/schedulers/paths.hpp"
#include "planner/schedulers/placement/arrivals.hpp"
#include "planner/schedulers/placement/delays.hpp"
#include "planner/schedulers/placement/open_nodes.hpp"
#include "planner/schedulers/placement/timeline.hpp"

namespace weft {

/// Tasks of which each is a child of the one before, and whose other parents are all placed.
using Chain = std::span<const TaskId>;

/// How many tasks from the chain's front one node can hold; at least one. A join stands alone.
std::size_t placeable_length(Chain chain, const Costs& costs);

/// A schedule under construction. A task's parents are placed before it. A join is placed like a task, but
/// takes no node.
class Placement {
 public:
  explicit Placement(const Costs& costs);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement() = default;

  /// Puts the chain on the node where its latest finish is least, or with a table, its largest finish plus
  /// remaining cost.
  void place_where_least(Chain chain, const CostTable* remaining = nullptr);
  /// Starts fetching what placing these will read. A large workflow's tasks come in no order that a cache
  /// likes.
  void expect(std::span<const TaskId> tasks, const CostTable* remaining) const;
  /// Puts the task in the first gap on `node` that is no earlier than `not_before`.
  void place(TaskId task, NodeId node, Seconds not_before = Seconds{0});
  /// Puts the task where it ends soonest among these, or among all if none of them can hold it.
  void place_among(TaskId task, std::span<const NodeId> nodes);

  // For a scheduler that keeps the arrivals itself.
  /// It ends at kNever if the node cannot hold the task.
  Slot earliest_slot(TaskId task, NodeId node, Arrivals arrivals) const;
  Slot earliest_finish(TaskId task, Arrivals arrivals) { return best_slot(task, arrivals, no_costs_.data()); }
  /// Where its end plus a cost, which is by kind, is least.
  Slot best_slot(TaskId task, Arrivals arrivals, const Seconds* after);
  /// A task that spans nodes gets its partners too, and so may start and end later; see `slot`.
  void reserve(TaskId task, const Slot& slot);
  /// With these partners, whatever else they hold.
  void reserve(TaskId task, const Slot& slot, const std::vector<NodeId>& partners);
  /// Holds the slot until `end_last_trial`. Nothing else is placed meanwhile.
  void reserve_on_trial(TaskId task, const Slot& slot);
  void end_last_trial();

  /// The node already has the set-up that this task needs.
  void note_set_up(TaskId task, NodeId node) { delays_.on_set_up_before(task, node); }
  /// For when idle nodes of one kind differ by the data that they hold.
  void open_all_nodes() {
    for (const NodeId node : costs_->nodes()) open_.use(node);
  }
  const std::vector<OpenNodes::Entry>& open_nodes() const { return open_.all(); }
  /// The time after which the node has room for the task for good.
  Seconds free_from(TaskId task, NodeId node) const { return timelines_[node].free_from(demand_of(task)); }
  const Slot& slot(TaskId task) const { return schedule_[task]; }
  /// Without the joins.
  Schedule take() &&;

 private:
  static constexpr Slot kUnplaced{.start = Seconds{-1}};

  struct Trial {
    TaskId task;
    Slot slot;
    std::optional<NodeId> opened_twin;
  };

  const Demand& demand_of(TaskId task) const { return shapes_.demand(costs_->need_of(task)); }
  Arrivals part_of(std::vector<Arrival>& all, std::size_t index) const {
    return {&all[index * zones_], zones_};
  }
  Arrivals arrivals_at_join(TaskId join) { return part_of(joins_, index_of(join) - costs_->task_count()); }
  /// Passes over the parents that are not placed yet: those earlier in the chain at hand.
  void find_arrivals(TaskId task, Arrivals arrivals);
  void finish_join(TaskId join);
  // gangs.cpp
  void reserve_gang(TaskId task, const Slot& slot);
  /// The first time from its start when the slot's node and enough of `others` are free. Leaves those.
  Seconds first_common_start(TaskId task, const Slot& slot, std::vector<NodeId>& others) const;
  /// By kind.
  const Seconds* costs_after(TaskId task, const CostTable* remaining) const {
    return remaining == nullptr ? no_costs_.data() : remaining->row(task).data();
  }
  Slot best_delayed_slot(TaskId task, Arrivals arrivals, const Seconds* after) const;
  NodeId best_node(Chain group, const CostTable* remaining);

  const Costs* costs_;
  std::size_t zones_;
  Shapes shapes_;
  OpenNodes open_;
  Delays delays_;
  PerNode<Timeline> timelines_;
  Schedule schedule_;
  std::vector<Arrival> joins_;         // joins × zones
  std::vector<Arrival> arrivals_;      // tasks at hand × zones
  std::vector<Seconds> score_bounds_;  // by open node
  std::vector<Seconds> lengths_;       // by kind
  std::vector<Seconds> no_costs_;
  std::vector<Trial> trials_;
};

/// Places each chain in turn, as Placement::place_where_least does.
Schedule place_in_order(const Costs& costs, const Paths& chains, const CostTable* remaining = nullptr);

}  // namespace weft
