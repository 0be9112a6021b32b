#pragma once

#include "app/config/weft_arguments.hpp"
#include "app/observer.hpp"

namespace weft::app {

/// An agent starts this when it has lost its coordinator. If that is dead, and the job has not replaced it,
/// this submits a job that continues the run, and ends the present one. Throws RunInUse if the agent should
/// try again later.
void rescue_run(const SubmittedWorkflow& submitted, Observer& observer);

}  // namespace weft::app
