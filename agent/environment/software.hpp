#pragma once

#include "agent/environment/task_environment.hpp"

namespace weft::agent {

std::optional<std::string> own_variable(const wire::StartTask& task, const std::string& name);

/// Whether the task has a container, a conda environment or modules.
bool has_software(const wire::StartTask& task);
/// Gives a command that enters those, and then becomes `command`.
os::Arguments with_software(const wire::StartTask& task, os::Arguments command,
                            const TaskEnvironment& environment);

}  // namespace weft::agent
