#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// By vertex: whether a task that recovers from its failure, or from that of its sub-workflow, has succeeded.
PerTask<bool> recovered_failures(const Workflow& workflow, const PerTask<TaskState>& states);

/// All tasks have ended, none was cancelled, and every failure was made up for.
bool is_success(const Workflow& workflow, const PerTask<TaskState>& states);

}  // namespace weft
