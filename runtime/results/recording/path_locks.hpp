#pragma once

#include <deque>
#include <map>

#include "runtime/results/task_results.hpp"

namespace weft {

/// Makes tasks that write the same path run one at a time, so that their writes never mix.
class PathLocks {
 public:
  /// The results must outlive this object.
  explicit PathLocks(TaskResults& results) : results_(&results) {}

  /// Gives false if the task must wait. A later `release` then returns it.
  bool acquire(TaskId task);
  /// Gives the waiting tasks that now hold all their locks.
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
