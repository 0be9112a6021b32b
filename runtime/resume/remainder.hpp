#pragma once

#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// The workflow without the tasks that stand, in the same order. Their outputs become plain inputs.
Workflow remainder_of(const Workflow& whole, const PerTask<RerunDecision>& rerun_decisions);

}  // namespace weft
