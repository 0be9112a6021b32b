#pragma once

#include "weft/cli/held_run.hpp"
#include "weft/cli/work.hpp"

namespace weft::cli {

// For a run that has no task left to start.

/// Writes into its journal which tasks stand. Gives the state that it is to end in.
RunState record_all_as_standing(HeldRun& run, Work& work);

/// Ends it as a success without a job or an agent, if it had begun and had not succeeded.
void close_if_unfinished(HeldRun& run, Work& work);

}  // namespace weft::cli
