#pragma once

#include "app/run/prepared_workflow.hpp"
#include "slurm/sizing/request.hpp"

namespace weft::app {

/// Gives what the sbatch flags ask for, with the run's objectives and saved plan.
slurm::Request request_for(const PreparedWorkflow& work, const RunConfig& config,
                           const os::Arguments& sbatch_flags, bool is_successor = false);

}  // namespace weft::app
