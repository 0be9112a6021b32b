#pragma once

#include "runtime/store/run_folder.hpp"
#include "weft/recipes/job.hpp"

namespace weft::cli {

/// Runs an experiment in the folder for its results, under Slurm or on this machine, until it ends.
RunFolder run_study(const client::Job& job, bool under_slurm);

}  // namespace weft::cli
