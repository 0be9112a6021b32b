#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Chooses the best of these nodes that the limits allow, and takes no more of each than the plan uses. The
/// job gets the same of each, unless it may take them `whole` and that is the only good way. Throws an
/// InputError if no such job can run the workflow.
AllocationOption best_option(const SizingProblem& problem, const Platform& nodes, bool whole,
                             std::size_t most_nodes);

}  // namespace weft::slurm
