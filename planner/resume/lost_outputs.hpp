#pragma once

#include "weft/resume/verdicts.hpp"

namespace weft {

/// Of the tasks that stand, has the fewest remake their outputs so that every result, and every input of a
/// task that runs, is there.
void remake_lost_outputs(const Workflow& workflow, const PerTask<const TaskStatus*>& before,
                         const Survives& survives, PerTask<Verdict>& verdicts);

}  // namespace weft
