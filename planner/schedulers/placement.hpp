#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"
#include "weft/schedulers/optimistic_costs.hpp"
#include "weft/schedulers/timeline.hpp"

namespace weft {

/// Tasks of which each is a child of the one before, and whose other parents are all placed.
using Chain = std::span<const TaskId>;

/// A schedule under construction.
class Placement {
 public:
  explicit Placement(const Costs& costs);

  /// Puts the chain on the node where its latest finish is least.
  void place_for_earliest_finish(Chain chain);
  /// Puts the chain on the node where its largest finish plus optimistic cost is least.
  void place_for_best_outlook(Chain chain, const OptimisticCosts& optimistic);
  /// Puts the task in the first gap on `node` that is no earlier than `not_before`.
  void place(TaskId task, NodeId node, Seconds not_before = Seconds{0});

  const Timeline& timeline(NodeId node) const { return timelines_[node]; }
  const Slot& slot(TaskId task) const { return schedule_[task]; }
  Schedule take() && { return std::move(schedule_); }

 private:
  template <class Penalty>
  void place_where_least(Chain chain, Penalty penalty);
  /// How many tasks from the chain's front one node can hold.
  std::size_t placeable_length(Chain chain) const;
  Slot earliest_slot(TaskId task, NodeId node, Seconds not_before) const;

  const Costs* costs_;
  PerNode<Timeline> timelines_;
  PerTask<bool> placed_;
  Schedule schedule_;
};

}  // namespace weft
