#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Lets the job take any nodes that are as good as the chosen ones, and predicts for the worst that it could
/// then get. The job stays pinned if Slurm might give it nodes that cannot run the workflow.
AllocationOption unpinned(const SizingProblem& problem, AllocationOption option);

}  // namespace weft::slurm
