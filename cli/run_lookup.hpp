#pragma once

#include <string>

#include "weft/model/run_status.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

inline constexpr const char* kRunHelp =
    "A run folder or a Slurm job id; the latest run started from here if left out";

/// Throws an InputError if there is no such run.
RunFolder find_run(const std::string& typed);

/// The journal's, but for a run that has not started, Slurm is asked whether its job is still waiting.
RunStatus current_status(const RunFolder& run);

}  // namespace weft::cli
