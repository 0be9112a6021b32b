#pragma once

#include <optional>
#include <unordered_map>

#include "runtime/results/result_check.hpp"

namespace weft {

/// Finds what the retries of a sub-DAG did with its nodes. A resume begins with the first try, whose own
/// results they may have outdated.
class RetryResults {
 public:
  /// The arguments must outlive this object.
  RetryResults(TaskResults& results, ResultCheck& check) : results_(&results), check_(&check) {}

  /// Gives the last result of the task's node in a retry of an earlier run, or null if the task's own is
  /// newer.
  const results::Result* later_than_own(TaskId task);
  /// Gives a retry's result as the task's own, if it is a success that still holds. The task's parents must
  /// have ended.
  std::optional<results::Result> as_own(TaskId task, const results::Result& later);

 private:
  TaskResults* results_;
  ResultCheck* check_;
  /// By the task's name in the first try. It is built on first use.
  std::optional<std::unordered_map<std::string, const results::Result*>> latest_;
};

}  // namespace weft
