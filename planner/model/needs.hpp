#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

inline bool can_hold(const Node& node, const Step& step) {
  return node.capacity.covers(step.needs) && step.constraint.admits(node.features);
}

/// Throws a FileError that names each task that none of the platform's nodes can hold.
void require_needs_met(const Workflow& workflow, const Platform& platform);

}  // namespace weft
