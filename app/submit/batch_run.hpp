#pragma once

#include <variant>

#include "app/config/weft_arguments.hpp"
#include "app/observer.hpp"
#include "app/run/run_result.hpp"

namespace weft::app {

/// This is the body of a submitted job. It runs the workflow as it was at submission, whatever its file holds
/// now, and continues from wherever the run has got to.
///
/// It forks, so that it can replace a coordinator that is killed, and so it returns in both processes. The
/// coordinator gets the run's result, and its parent gets how the last coordinator exited.
std::variant<RunResult, os::Exit> run_batch_job(const SubmittedWorkflow& submitted, Observer& observer);

}  // namespace weft::app
