#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// The state of the iteration that a task belongs to, in a loop over a sub-workflow.
enum class IterationState : std::uint8_t {
  /// The iteration has not ended, or the task is in no such loop.
  open,
  /// The loop ended with this iteration.
  last,
  /// The loop went on to another iteration.
  followed,
};

/// Works out each task's state from the record.
PerTask<IterationState> iteration_states_of(const TaskResults& results);
/// Gives the end task of the outermost loop's iteration that contains the task, or the task itself if there
/// is none.
TaskId outermost_loop_around(const Workflow& workflow, TaskId task);
/// Gives the task that read the sub-workflow or iteration that `end_task` ends.
TaskId reader_before(const Workflow& workflow, TaskId end_task);

}  // namespace weft
