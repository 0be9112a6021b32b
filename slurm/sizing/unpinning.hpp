#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/pin.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Lets the job take any nodes that are as good as the chosen ones, and predicts for the worst that it could
/// then get. The job stays pinned if Slurm might give it nodes that cannot run the workflow.
AllocationOption unpinned(const SizingProblem& problem, AllocationOption option);

/// Gives the loosest pin that still gets the job nodes as good as the `chosen` ones.
Pin pin_for(const SizingProblem& problem, const Platform& chosen);

/// Does the same for a job that runs no tasks, and may take any of `all` that is like a chosen node.
/// `members` names every node of its partition.
Pin pin_among_alike(const Platform& all, const std::vector<std::string>& members, const Platform& chosen,
                    const Request& request);

}  // namespace weft::slurm
