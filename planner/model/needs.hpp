#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Gives the first of the step's resources that the node lacks, or null.
const ResourceNeed* lacking_resource(const Node& node, const Step& step);

inline bool can_hold(const Node& node, const Step& step) {
  return node.capacity.covers(step.needs) && step.constraint.admits(node.features) &&
         (step.rules().resources.empty() || lacking_resource(node, step) == nullptr);
}

/// Settles what a batch script leaves to Slurm: how many nodes its ranks take, and how much --mem=0 is.
void fit_scripts(Workflow& workflow, const Platform& platform);
/// Gives a copy that `fit_scripts` has changed, or nothing if no script leaves anything open.
std::optional<Workflow> with_fitted_scripts(const Workflow& workflow, const Platform& platform);

/// Throws a FileError that names each task that none of the platform's nodes can hold.
void require_needs_met(const Workflow& workflow, const Platform& platform);

}  // namespace weft
