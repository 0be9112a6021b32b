#pragma once

#include "app/doctor/finding.hpp"
#include "app/observer.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::app {

/// Starts agents as a run would, and checks that they reach this process and each other.
std::vector<Finding> diagnose_network(const slurm::Allocation& allocation, const os::Path& weft_program,
                                      Observer& observer);

}  // namespace weft::app
