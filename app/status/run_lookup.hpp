#pragma once

#include <functional>
#include <string>

#include "runtime/store/run_folder.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// Finds a run by its folder or its job id. If `typed` is empty, it finds the latest that was started from
/// the current folder. Throws an InputError if there is no such run.
RunFolder find_run(const std::string& typed);

/// Whether `find_run` could take the text for a run.
bool is_run(const std::string& typed);

/// Reads the journal, and assumes that the coordinator is alive.
RunStatus journalled_status(const RunFolder& run);
/// A run whose coordinator is gone, with no job to go on with it, is `interrupted`. Slurm is asked only about
/// a run that has not started, or whose coordinator seems gone.
RunStatus current_status(const RunFolder& run);
/// This also asks Slurm why the run's jobs wait, if any do.
RunStatus status_with_waiting_jobs(const RunFolder& run);

/// Calls `on_status` regularly until that gives false or the run has ended, and gives the last status.
RunStatus watch_run(const RunFolder& run, const std::function<bool(const RunStatus&)>& on_status);

}  // namespace weft::app
