#pragma once

#include <optional>

#include "app/doctor/trial_job.hpp"
#include "app/observer.hpp"
#include "base/os/files.hpp"

namespace weft::app {

/// Gives a fault if this host cannot reach Slurm. No other check works then.
std::optional<Finding> find_slurm_fault();

/// Checks the versions, the plugins, the site's file and settings, the user's limits and the nodes' speeds.
std::vector<Finding> diagnose_submit_host(const os::Path& weft_program, const TrialJob& job,
                                          Observer& observer);

}  // namespace weft::app
