#pragma once

#include <functional>

#include "runtime/store/run_folder.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// Cancels the tasks' own jobs that an earlier coordinator of the run has left, and waits until they are
/// gone. `between_polls` may throw to end the wait.
void end_earlier_jobs(
    const RunFolder& run, const RunStatus& status, const std::function<void()>& between_polls = [] {});

}  // namespace weft::app
