#pragma once

#include "weft/resume/verdicts.hpp"

namespace weft {

/// The workflow without the tasks that stand, in the same order. Their outputs become plain inputs.
Workflow remainder_of(const Workflow& whole, const PerTask<Verdict>& verdicts);

}  // namespace weft
