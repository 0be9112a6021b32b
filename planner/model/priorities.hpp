#pragma once

#include <vector>

#include "weft/model/workflow.hpp"

namespace weft {

bool has_priorities(const Workflow& workflow);
/// Sorts by descending priority, where a task inherits the priorities of those that wait for it. Parents stay
/// before their children.
void sort_by_priority(std::vector<TaskId>& vertices, const Workflow& workflow);

}  // namespace weft
