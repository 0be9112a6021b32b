#pragma once

#include "runtime/results/decisions.hpp"
#include "runtime/results/past_failures.hpp"

namespace weft {

/// Makes one pass over the workflow, and decides about each task after its parents.
Decisions decide_each_task(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings,
                           const PastFailures& failures);

}  // namespace weft
