#pragma once

#include <string>

#include "weft/status/run_status.hpp"

// Lines that describe a run in progress. None ends in a newline. `now` is counted from the start of the run.
namespace weft::report {

/// For example "43%, 26/61 tasks, about 31s left (16:52:10)".
std::string progress_words(const RunStatus& status, Seconds now);
/// A bar followed by `progress_words`, at most `columns` wide.
std::string progress_bar(const RunStatus& status, Seconds now, std::size_t columns);
/// Says how an attempt ended. Attempts count from 1.
std::string attempt_line(const RunStatus& status, TaskId task, int attempt);

}  // namespace weft::report
