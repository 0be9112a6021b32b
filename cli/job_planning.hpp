#pragma once

#include "weft/cli/run_options.hpp"
#include "weft/cluster/node_choice.hpp"

namespace weft::cli {

/// Plans a job that has no nodes yet, from Slurm's records and what is known of the nodes' speeds. Of several
/// partitions, it takes the first that can hold the workflow.
slurm::NodeChoice plan_job(const Workflow& workflow, const RunOptions& options,
                           const slurm::Request& request);

}  // namespace weft::cli
