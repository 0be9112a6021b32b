#pragma once

#include <string>

#include "weft/status/run_status.hpp"

namespace weft::report {

/// The failures, the nodes, and last, where a reader looks first, predicted against actual.
std::string summary_text(const RunStatus& status, const std::string& run_folder, bool all = false,
                         const std::string& sent_to = {});

/// Each task's prediction beside what happened. Of a large run, unless `all`, only the running and failed
/// ones.
std::string task_table(const RunStatus& status, bool all);

std::string resume_hint(const RunStatus& status, const std::string& run_folder);

}  // namespace weft::report
