#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// For each vertex, says whether a handler has recovered from its failure, or from that of its sub-workflow.
PerTask<bool> recovered_failures(const Workflow& workflow, const PerTask<TaskState>& states);

/// A run has succeeded if all tasks have ended, none was cancelled, and every failure was recovered from.
bool is_success(const Workflow& workflow, const PerTask<TaskState>& states);

}  // namespace weft
