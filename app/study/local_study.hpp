#pragma once

#include "app/observer.hpp"
#include "runtime/store/run_folder.hpp"
#include "weft/recipes/job.hpp"

namespace weft::app {

/// Runs a study to its end in the folder for its results, under Slurm or on this machine. It does so with
/// weft commands, which show their progress on this process's standard error.
RunFolder run_study_here(const client::Job& job, bool under_slurm, const os::Path& weft_program,
                         Observer& observer);

}  // namespace weft::app
