#pragma once

#include <functional>

#include "weft/model/run_status.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

/// Cancels the tasks' own jobs that an earlier coordinator of the run has left, and waits until they are
/// gone. `between_looks` may throw to end the wait.
void end_earlier_jobs(
    const RunFolder& run, const RunStatus& status, const std::function<void()>& between_looks = [] {});

}  // namespace weft::cli
