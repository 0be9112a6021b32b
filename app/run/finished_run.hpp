#pragma once

#include "app/run/locked_run.hpp"
#include "app/run/prepared_workflow.hpp"

namespace weft::cli {

// For a run that has no task left to start.

/// Writes into its journal which tasks stand. Gives the state that it is to end in.
RunState record_all_as_up_to_date(LockedRun& run, PreparedWorkflow& work);

/// Ends it as a success without a job or an agent, if it had begun and had not succeeded.
void close_if_unfinished(LockedRun& run, PreparedWorkflow& work);

}  // namespace weft::cli
