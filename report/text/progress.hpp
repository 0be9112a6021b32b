#pragma once

#include <string>

#include "weft/status/run_status.hpp"

// Lines for a run in progress, none with a newline. `now` is the run's own time.
namespace weft::report {

/// "43%, 26/61 tasks, about 31s left (16:52:10)"
std::string progress_words(const RunStatus& status, Seconds now);
/// A bar and those words, in at most `columns`.
std::string progress_bar(const RunStatus& status, Seconds now, std::size_t columns);
/// How an attempt, counted from 1, ended.
std::string attempt_line(const RunStatus& status, TaskId task, int attempt);

}  // namespace weft::report
