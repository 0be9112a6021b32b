#pragma once

#include <deque>
#include <map>

#include "runtime/results/task_results.hpp"

namespace weft {

/// Lets tasks that declare one path go one at a time, so that they never mix their writes.
class PathLocks {
 public:
  /// It must outlive this.
  explicit PathLocks(TaskResults& results) : results_(&results) {}

  /// False if it must wait, until a `release` gives it back.
  bool acquire(TaskId task);
  /// Gives the tasks that now have their paths.
  std::vector<TaskId> release(TaskId task);

 private:
  struct Lock {
    std::optional<TaskId> holder;
    std::deque<TaskId> waiting;
  };

  std::vector<std::string> shared_paths_of(TaskId task) const;

  TaskResults* results_;
  std::map<std::string, Lock> locks_;
};

}  // namespace weft
