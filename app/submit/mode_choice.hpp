#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "app/planning/run_planning.hpp"
#include "slurm/syntax/command_line.hpp"

namespace weft::app {

/// Gives the mode that the user asked for, unless the site's limits leave no room for a task's job beside the
/// coordinator's. Then it tells the user so, and gives RunMode::allocation.
RunMode mode_within_limits(RunMode asked, const Workflow& workflow, const sbatch::CommandLine& flags,
                           Observer& observer);

/// Plans the run in the configuration's mode, or chooses one. Throws an InputError if the workflow cannot
/// run.
RunPlan plan_run(const Workflow& workflow, const RunConfig& config, slurm::Request request,
                 Observer& observer);

}  // namespace weft::app
