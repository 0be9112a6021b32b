#pragma once

#include <vector>

#include "planner/schedulers/paths.hpp"
#include "planner/schedulers/placement/arrivals.hpp"

namespace weft {

/// Computes data-ready times from the slots of a task's parents. It stores those of each join, so that a
/// join's children need not walk its parents again.
class ArrivalTable {
 public:
  /// The slot of a task that is not placed yet. Such a parent is ignored.
  static constexpr Slot kUnplaced{.start = Seconds{-1}};

  /// The arguments must outlive it.
  ArrivalTable(const Costs& costs, const Schedule& schedule);

  // Each result is valid until the next call.
  Arrivals of(TaskId task) {
    const Arrivals arrivals = row(scratch_, 0);
    compute(task, arrivals);
    return arrivals;
  }
  /// The arrivals of each task, one after another.
  Arrivals of(Chain group);

  /// All the join's parents must be placed.
  void add_join(TaskId join) { compute(join, at_join(join)); }

 private:
  Arrivals row(std::vector<Arrival>& table, std::size_t index) const {
    return {&table[index * zones_], zones_};
  }
  Arrivals at_join(TaskId join) { return row(joins_, index_of(join) - costs_->task_count()); }
  void compute(TaskId task, Arrivals arrivals);

  const Costs* costs_;
  const Schedule* schedule_;
  std::size_t zones_;
  std::vector<Arrival> joins_;    // joins × zones
  std::vector<Arrival> scratch_;  // tasks of a group × zones
};

}  // namespace weft
