#pragma once

#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// Gives the workflow without the tasks that are up to date, in the same order. Their outputs become plain
/// inputs.
Workflow remainder_of(const Workflow& whole, const PerTask<RerunDecision>& reruns);

}  // namespace weft
