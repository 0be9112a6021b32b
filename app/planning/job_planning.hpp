#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::app {

/// The user waits for this plan, and the job plans again on the nodes that it gets.
PlanOptions planning_at_prompt(const RunConfig& config);

/// Plans a job that has no nodes yet, from Slurm's records and the nodes' known speeds. Throws an InputError
/// if the site forbids the job, or if it could never start.
slurm::NodeChoice plan_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                           Observer& observer);

/// Plans a job that has no task left to run, and only records the end of its run.
slurm::NodeChoice plan_closing_job(const RunConfig& config, const slurm::Request& request,
                                   Observer& observer);

}  // namespace weft::app
