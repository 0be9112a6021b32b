#pragma once

#include <string>

#include "weft/model/workflow.hpp"

namespace weft {

/// Whether weft added the task, to make an image or a conda environment.
bool prepares_software(const Workflow& workflow, TaskId task);

/// Gives the task's command as a shell would take it, after a line that sets those of its variables which the
/// command mentions. A long one is cut short.
std::string command_with_variables(const Workflow& workflow, TaskId task);
/// Gives as much of the text as the journal keeps.
std::string start_of_command(const std::string& text);

}  // namespace weft
