#pragma once

#include "runtime/results/change_finder.hpp"
#include "runtime/results/output_check.hpp"

namespace weft {

/// Whether the latest result of a task still holds, given how its parents have ended.
class ResultCheck {
 public:
  struct Finding {
    /// Why the task must run. Empty if its result holds, but perhaps for its outputs.
    std::string change;
    OutputCheck outputs;
    /// It was cut short, and can go on from the files that it left: after these iterations, if it is a loop.
    std::optional<int> goes_on_after;
  };

  /// Both must outlive it.
  ResultCheck(TaskResults& results, const TaskEnds& ends, IsSaved is_saved)
      : results_(&results),
        upstream_(results, ends),
        changes_(results, ends),
        is_saved_(std::move(is_saved)) {}

  Upstream& upstream() { return upstream_; }
  ChangeFinder& changes() { return changes_; }

  /// Its parents must have ended. With `is_past`, later iterations of a loop have followed it.
  Finding examine(TaskId task, bool is_past = false);
  /// What makes it run whatever its parents will do. Empty if nothing does.
  std::string own_reason_to_run(TaskId task);

 private:
  std::string lack_of_result(TaskId task);
  std::string change_of(TaskId task, const results::Result& result, ChangeFinder::Files files);
  std::optional<int> progress_of(TaskId task, const results::Result& result);

  TaskResults* results_;
  Upstream upstream_;
  ChangeFinder changes_;
  IsSaved is_saved_;
};

}  // namespace weft
