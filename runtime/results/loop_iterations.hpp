#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// Of the iteration that a task belongs to, in a loop over a sub-workflow.
enum class IterationState : std::uint8_t {
  /// It has not ended, or the task is in no such loop.
  open,
  /// The loop ended with it.
  last,
  /// Another was to follow it.
  followed,
};

/// By the record.
PerTask<IterationState> iteration_states_of(const TaskResults& results);
/// The task that closes that loop's iteration. If there is none, the task itself.
TaskId outermost_loop_around(const Workflow& workflow, TaskId task);
/// The task that read the sub-workflow or iteration that this one closes.
TaskId reader_before(const Workflow& workflow, TaskId end_task);

}  // namespace weft
