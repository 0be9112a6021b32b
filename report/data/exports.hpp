#pragma once

#include "weft/status/run_status.hpp"

// These export a run for other tools.
namespace weft::report {

/// One row for each attempt, and one for each task that had no attempt.
std::string run_csv(const RunStatus& status);
/// Chrome's trace format, which Perfetto reads. Each node is a process, with as many threads as it ran tasks
/// at once.
std::string run_trace(const RunStatus& status);
/// WfFormat 1.5, with the tasks that succeeded. A task's files come from the workflow's task of the same
/// name.
std::string run_wfformat(const RunStatus& status, const Workflow& workflow);

}  // namespace weft::report
