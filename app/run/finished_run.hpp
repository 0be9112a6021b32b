#pragma once

#include "app/run/locked_run.hpp"
#include "app/run/prepared_workflow.hpp"

namespace weft::app {

// These are for a run that has no task left to start.

/// Writes the up-to-date tasks into the journal, and gives the state that the run should end in.
RunState record_all_as_up_to_date(LockedRun& run, PreparedWorkflow& work);

/// If the run had begun and had not succeeded, this ends it without a job or an agent.
void close_if_unfinished(LockedRun& run, PreparedWorkflow& work);

}  // namespace weft::app
