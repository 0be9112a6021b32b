#pragma once

#include "app/project/project.hpp"
#include "app/run/locked_run.hpp"

namespace weft::app {

/// If the record knows nothing of this workflow, and its last run is from before there were records, this
/// puts that run's results into the record. `own` is the run that is being resumed, if any.
void import_if_old(Project& project, const WorkflowFile& file, const RunConfig& config, const LockedRun* own,
                   Observer& observer);

}  // namespace weft::app
