#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// Throws an InputError if the limit on open files is too low for a coordinator of these nodes, or for their
/// agents, which inherit it.
void require_enough_descriptors(const Workflow& workflow, const Platform& platform);

}  // namespace weft::app
