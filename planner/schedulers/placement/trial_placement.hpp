#pragma once

#include <vector>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {

/// A placement that can try tasks out, even before all their parents are placed, and take them back. It keeps
/// the arrivals at every task that has a placed parent, so a trial never walks a child's other parents.
class TrialPlacement {
 public:
  /// How far trials had gone at some moment.
  struct Mark {
    std::size_t tasks;
    std::size_t changes;
  };

  explicit TrialPlacement(const Costs& costs);

  const std::vector<OpenNodes::Entry>& open_nodes() const { return placement_.open_nodes(); }
  // Both ignore the parents that are not placed.
  Slot earliest_slot(TaskId task, NodeId node) {
    return placement_.earliest_slot(task, node, arrivals_at(task));
  }
  Slot earliest_finish(TaskId task) { return placement_.earliest_finish(task, arrivals_at(task)); }

  /// Not while anything is on trial.
  void place(TaskId task, const Slot& slot);
  void try_out(TaskId task, const Slot& slot);
  Mark mark() const { return {tasks_on_trial_, changed_.size()}; }
  void take_back_to(Mark mark);

  Schedule take() && { return std::move(placement_).take(); }

 private:
  Arrivals arrivals_at(TaskId task);
  void tell_children(TaskId task, const Slot& slot, bool on_trial);

  const Costs* costs_;
  Placement placement_;
  /// Empty until first asked for, and again once the task is placed.
  PerTask<std::vector<Arrival>> arrivals_;
  std::size_t tasks_on_trial_ = 0;
  /// The tasks whose arrivals a trial changed, and what those were, one zone after another.
  std::vector<TaskId> changed_;
  std::vector<Arrival> before_;
};

}  // namespace weft
