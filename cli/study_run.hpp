#pragma once

#include "weft/recipes/job.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

/// Runs an experiment in the folder for its results, under Slurm or on this machine, until it ends.
RunFolder run_study(const client::Job& job, bool under_slurm);

}  // namespace weft::cli
