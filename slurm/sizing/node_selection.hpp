#pragma once

#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Some nodes, in Slurm's order, and a quick plan on them.
struct Selection {
  Platform platform;
  Plan plan;
};

/// Chooses the best of these nodes, however unequal they are, and leaves out any that barely helps. Throws an
/// InputError if they cannot run the workflow.
Selection select_nodes(const SizingProblem& problem, Platform nodes, std::size_t most_nodes);

/// Plans on just these nodes.
Selection plan_on(const SizingProblem& problem, const Platform& nodes);

/// Gives the nodes that the user names, and enough of the `ranked` ones to hold each task, such as one with
/// much memory.
std::vector<NodeId> indispensable(const SizingProblem& problem, const Platform& nodes,
                                  const std::vector<NodeId>& ranked);

}  // namespace weft::slurm
