#pragma once

#include <string>

#include "weft/status/run_status.hpp"

namespace weft::report {

/// Summarises a run's events, nodes and failures. The predicted and actual makespan come last, where a reader
/// of a terminal looks first.
std::string summary_text(const RunStatus& status, const std::string& run_folder, bool all = false,
                         const std::string& sent_to = {});

/// Shows each task's prediction beside what happened. For a large run it lists only the running and failed
/// tasks, unless `all` is set.
std::string task_table(const RunStatus& status, bool all);

std::string resume_hint(const RunStatus& status, const std::string& run_folder);

}  // namespace weft::report
