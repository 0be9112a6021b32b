#pragma once

#include <string>

#include "runtime/store/run_folder.hpp"
#include "weft/status/run_status.hpp"

namespace weft::cli {

inline constexpr const char* kRunHelp =
    "A run folder or a Slurm job id; the latest run started from here if left out";

/// Throws an InputError if there is no such run.
RunFolder find_run(const std::string& typed);

/// As if its coordinator were alive.
RunStatus journalled_status(const RunFolder& run);
/// A run whose coordinator is gone, with no job to go on with it, is `interrupted`. Slurm is asked only about
/// a run that has not started, or whose coordinator seems gone.
RunStatus current_status(const RunFolder& run);

}  // namespace weft::cli
