#pragma once

#include <vector>

#include "weft/model/workflow.hpp"

namespace weft {

bool has_priorities(const Workflow& workflow);
/// Moves what has a higher priority, or is awaited by something that has, to the front. Parents stay first.
void sort_by_priority(std::vector<TaskId>& vertices, const Workflow& workflow);

}  // namespace weft
