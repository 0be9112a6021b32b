#pragma once

#include <optional>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft::engine {

/// Counts each task's unfinished parents and notes how the others ended, to say whether it is to run.
class DependencyTracker {
 public:
  /// It starts as if no task had ended. The workflow must outlive it.
  explicit DependencyTracker(const Workflow& workflow);

  /// Adds to `touched` the tasks for which `trigger_of` may have changed.
  void on_ended(TaskId task, TaskState state, std::vector<TaskId>& touched);

  /// See evaluate_trigger. A task that has `waited_enough` no longer waits for optional parents.
  TaskState trigger_of(TaskId task, bool waited_enough) const;
  const ParentResults& parent_results(TaskId task) const { return entries_[task].parent_results; }
  /// The first failed task among its ancestors.
  std::optional<TaskId> cause_of_block(TaskId task) const { return entries_[task].cause_of_block; }

 private:
  struct Entry {
    ParentResults parent_results;
    // These count the parents that have not ended.
    std::uint32_t required = 0;
    std::uint32_t optional = 0;
    std::optional<TaskId> cause_of_block;
  };

  std::uint32_t& count_for(const Edge& edge);
  void pass_on(TaskId join, std::vector<TaskId>& touched);

  const Workflow* workflow_;
  PerTask<Entry> entries_;
};

}  // namespace weft::engine
