#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Two independent copies of the tasks, good for planning only.
Workflow doubled(const Workflow& workflow);
/// With a twin for each node, which has its name and its links.
Platform doubled(const Platform& platform);

}  // namespace weft
