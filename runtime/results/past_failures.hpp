#pragma once

#include "runtime/results/decisions.hpp"

namespace weft {

/// Says what the recorded failures mean for a resume: which ones a handler has made up for, and what DAGMan's
/// aborts and retries have left behind.
class PastFailures {
 public:
  /// During a run, it finds none. The results of `reopened_dags` do not stand.
  PastFailures(TaskResults& results, bool is_running, const std::set<TaskId>& reopened_dags);

  bool is_recovered(TaskId task) const { return is_recovered_[task]; }
  /// Whether the task was left unfinished by the abort of a sub-DAG whose result stands.
  bool was_cut_short(TaskId task) const;
  /// Whether the task ends the jobs of a failed DAGMan node, whose files a later try has overwritten. A
  /// sub-DAG's retry repeats the nodes that succeeded only if all did.
  bool is_overwritten_try(TaskId task) const;
  /// Whether the task is a whole node in a try of a sub-DAG whose tries have all failed.
  bool is_in_failed_try(TaskId task) const;
  /// Gives the sub-DAGs that were taken for settled, and in which something must run after all.
  std::set<TaskId> dags_to_reopen(const Decisions& decisions) const;

 private:
  void find_recovered_failures();
  void find_settled_dags(const std::set<TaskId>& reopened_dags);

  TaskResults* results_;
  const Workflow* workflow_;
  const Graph* graph_;
  bool is_running_;
  PerTask<bool> is_recovered_;
  /// The sub-DAGs that may have been aborted and whose result stands, each with the task that gave its
  /// status.
  std::map<TaskId, TaskId> settled_dags_;
};

}  // namespace weft
