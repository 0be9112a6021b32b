#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Chooses the best of these nodes, leaves out any that barely helps, and takes no more of each than the plan
/// uses. Unless they may be taken `whole`, the job gets the same of each. Throws an InputError if they cannot
/// run the workflow.
AllocationOption best_option(const SizingProblem& problem, Platform nodes, bool whole,
                             std::size_t most_nodes);

}  // namespace weft::slurm
