#pragma once

#include "slurm/sizing/allocation_option.hpp"
#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Asks for no more of each node than the plan uses, and sets the option's size flags. If the nodes may be
/// taken `whole`, it does so unless an equal part of each is enough.
void cut_to_size(const SizingProblem& problem, AllocationOption& option, const Plan& plan, bool whole);

/// Gives the --mem flag for that much memory on each node.
std::string memory_flag(Bytes memory);

/// Gives the memory that goes with one core, on the node where that is least.
Bytes memory_per_core(const Platform& platform);

}  // namespace weft::slurm
