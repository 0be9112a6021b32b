#pragma once

#include "runtime/results/change_finder.hpp"
#include "runtime/results/output_check.hpp"

namespace weft {

/// Checks whether a task's latest result is still valid, given how its parents have ended.
class ResultCheck {
 public:
  struct Finding {
    /// Why the task must run. It is empty if the result is valid, apart from what `outputs` says.
    std::string change;
    OutputCheck outputs;
    /// It is set if the task was interrupted and can continue from its files. For a loop, it counts the
    /// iterations that are done.
    std::optional<int> resumes_after;
  };

  /// The results and the ends must outlive this object.
  ResultCheck(TaskResults& results, const TaskEnds& ends, IsSaved is_saved)
      : results_(&results),
        upstream_(results, ends),
        changes_(results, ends),
        is_saved_(std::move(is_saved)) {}

  Upstream& upstream() { return upstream_; }
  ChangeFinder& changes() { return changes_; }

  /// The task's parents must have ended. `is_past` says that later iterations of a loop have followed the
  /// task.
  Finding examine(TaskId task, bool is_past = false);
  /// Says why the task must run whatever its parents will do, or gives an empty string.
  std::string own_reason_to_run(TaskId task);
  /// Says why the state that the task saved in an earlier run no longer holds, or gives an empty string.
  std::string reason_to_start_over(TaskId task);

 private:
  bool is_forced(TaskId task, const results::Result& result);
  std::string lack_of_result(TaskId task);
  std::string change_of(TaskId task, const results::Result& result, ChangeFinder::Files files);
  std::string change_under_way(TaskId task, const results::Result& result);
  std::optional<int> progress_of(TaskId task, const results::Result& result);

  TaskResults* results_;
  Upstream upstream_;
  ChangeFinder changes_;
  IsSaved is_saved_;
};

}  // namespace weft
