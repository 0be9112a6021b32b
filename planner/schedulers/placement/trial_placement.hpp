#pragma once

#include <vector>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {

/// A Placement for lookahead, which can place tasks tentatively, even before all their parents are placed,
/// and roll them back. It updates each child's data-ready times as a parent is placed, so a trial never walks
/// the child's other parents.
class TrialPlacement {
 public:
  /// A point to which trials can be rolled back.
  struct Mark {
    std::size_t tasks;
    std::size_t changes;
  };

  explicit TrialPlacement(const Costs& costs);

  const std::vector<CandidateNodes::Entry>& candidate_nodes() const { return placement_.candidate_nodes(); }
  // Both ignore the parents that are not placed.
  Slot earliest_slot(TaskId task, NodeId node) {
    return placement_.earliest_slot(task, node, arrivals_at(task));
  }
  Slot earliest_finish(TaskId task) { return placement_.earliest_finish(task, arrivals_at(task)); }

  /// Places the task for good. No trial may be open.
  void place(TaskId task, const Slot& slot);
  void place_on_trial(TaskId task, const Slot& slot);
  Mark mark() const { return {tasks_on_trial_, changed_.size()}; }
  void roll_back_to(Mark mark);

  Schedule take() && { return std::move(placement_).take(); }

 private:
  Arrivals arrivals_at(TaskId task) {
    if (arrivals_[task].empty()) arrivals_[task].resize(costs_->network().zone_count());
    return arrivals_[task];
  }
  void update_children(TaskId task, const Slot& slot, bool on_trial);

  const Costs* costs_;
  Placement placement_;
  /// A task's entry is empty until it is first needed, and again once the task is placed.
  PerTask<std::vector<Arrival>> arrivals_;
  std::size_t tasks_on_trial_ = 0;
  /// The undo log: the tasks whose arrivals a trial changed, and their earlier arrivals, zone by zone.
  std::vector<TaskId> changed_;
  std::vector<Arrival> before_;
};

}  // namespace weft
