#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Returns two independent copies of the tasks. The result can be planned, but not run.
Workflow doubled(const Workflow& workflow);
/// Adds a copy of each node, with the same name and links.
Platform doubled(const Platform& platform);

}  // namespace weft
