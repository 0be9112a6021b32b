#pragma once

#include <string>

#include "weft/model/workflow.hpp"

namespace weft {

/// Gives the task's command as a shell would take it, after a line that sets those of its variables which the
/// command mentions. A long one is cut short.
std::string command_with_variables(const Workflow& workflow, TaskId task);

}  // namespace weft
