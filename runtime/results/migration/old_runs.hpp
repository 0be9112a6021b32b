#pragma once

#include "runtime/record/workspace.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Imports a run from before there was a record of results, as far as its journal and the disk still agree.
/// `workflow` is the run's workflow. `journal_time` is when its journal was last written, in nanoseconds
/// since 1970.
void import_old_run(Workflow workflow, const RunStatus& run, std::int64_t journal_time,
                    const Workspace& workspace, const std::string& workflow_name);

}  // namespace weft
