#pragma once

#include "slurm/commands/own_jobs.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// Asks Slurm for the user's jobs, but only if the run may have one that waits. It gives none if Slurm does
/// not answer.
slurm::OwnJobs jobs_if_any_wait(const RunStatus& status, bool has_coordinator);

/// Fills in `status.waiting_jobs`.
void note_waiting_jobs(RunStatus& status, const slurm::OwnJobs& jobs);

}  // namespace weft::app
