#pragma once

#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// A task's number in the whole workflow, as the record of results and the run's status use it. During a run,
/// a plain TaskId numbers only the tasks that were left to do, as the plan, the engine and the agents do. The
/// two have different types so that neither can be passed for the other.
struct WholeTaskId {
  /// Its index in the whole workflow's tables.
  TaskId index{};
};

/// Converts between the two numberings. Tasks that are added during the run come last in both.
class TaskNumbering {
 public:
  explicit TaskNumbering(const PerTask<RerunDecision>& decisions);

  WholeTaskId in_whole(TaskId task) const;
  /// The task must be one of those that were left to do.
  TaskId in_left(WholeTaskId task) const;

 private:
  /// The tasks that were left at the start, in ascending order.
  PerTask<TaskId> first_left_;
  std::uint32_t up_to_date_count_ = 0;
};

}  // namespace weft
