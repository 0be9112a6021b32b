#pragma once

#include "weft/status/task_status.hpp"

namespace weft {

/// Says whether the attempt saved its state when it was told to end, so that none of its work was lost.
bool ends_in_checkpoint(const AttemptResult& attempt);

/// The attempts whose checkpoints a task's last attempt went on from.
struct SavedWork {
  /// The start of the first of them. If there is none, it is the task's start.
  Seconds start{0};
  Seconds time{0};
};

/// The task must have had an attempt in this round.
SavedWork saved_work_of(const TaskStatus& task);

}  // namespace weft
