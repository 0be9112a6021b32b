#pragma once

#include "weft/status/run_status.hpp"

// A run, for other tools.
namespace weft::report {

/// A row for each attempt, or for a task that had none.
std::string run_csv(const RunStatus& status);
/// Chrome's trace format, which Perfetto reads: a process for each node, with a thread for each task that ran
/// beside another.
std::string run_trace(const RunStatus& status);
/// WfFormat 1.5, of the tasks that succeeded. Files come from the workflow's tasks of the same names.
std::string run_wfformat(const RunStatus& status, const Workflow& workflow);

}  // namespace weft::report
