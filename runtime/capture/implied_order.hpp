#pragma once

#include "runtime/capture/captured_jobs.hpp"

namespace weft::capture {

/// Gives for each group the groups whose ends its submitter seems to have waited for, as with `sbatch --wait`
/// or by polling.
std::vector<std::vector<std::size_t>> implied_order(const CapturedJobs& jobs);

}  // namespace weft::capture
