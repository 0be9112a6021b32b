#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Gives the allocations of these nodes that no other beats in both time and cost. The one that the request's
/// objectives prefer comes first.
std::vector<AllocationOption> pareto_options(const SizingProblem& problem, const Platform& nodes,
                                             std::size_t most_nodes, std::size_t most_options);

}  // namespace weft::slurm
