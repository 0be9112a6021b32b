#pragma once

#include <optional>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft {

/// What each task has heard from its parents, and so whether it is to run.
class DependencyTracker {
 public:
  /// No task has ended. The workflow must outlive it.
  explicit DependencyTracker(const Workflow& workflow);

  /// Adds to `touched` the tasks whose passage may have changed.
  void on_ended(TaskId task, TaskState state, std::vector<TaskId>& touched);

  /// Once it has `waited_enough`, only the parents that it cannot leave behind hold it up.
  TaskState trigger_of(TaskId task, bool waited_enough) const;
  const ParentResults& parent_results(TaskId task) const { return dependencies_[task].parent_results; }
  /// The first failure that it heard of.
  std::optional<TaskId> cause_of_block(TaskId task) const { return dependencies_[task].cause_of_block; }

 private:
  struct Entry {
    ParentResults parent_results;
    // Parents that have not ended.
    std::uint32_t required = 0;
    std::uint32_t optional = 0;
    std::optional<TaskId> cause_of_block;
  };

  std::uint32_t& count_for(const Edge& edge);
  void pass_on(TaskId join, std::vector<TaskId>& touched);

  const Workflow* workflow_;
  PerTask<Entry> dependencies_;  // and joins
};

}  // namespace weft
