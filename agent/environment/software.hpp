#pragma once

#include "agent/environment/task_environment.hpp"

namespace weft::agent {

std::optional<std::string> own_variable(const wire::StartTask& task, const std::string& name);

/// Whether the task has a container, a conda environment or modules.
bool has_software(const wire::StartTask& task);
/// Gives the input that stands for the task's image or conda environment, as a normal path with a slash at
/// its end. It is empty if the task has neither.
os::Path input_for_software(const wire::StartTask& task, const TaskEnvironment& environment);
/// Gives one line for each path that the task's container must see. The inputs are relative to the task's
/// folder, and it looks through those that are folders.
std::string mounts_for(const wire::StartTask& task, const std::vector<std::string>& inputs,
                       const TaskEnvironment& environment);
/// Gives a command that enters the task's software, and then becomes `command`.
os::Arguments with_software(const wire::StartTask& task, os::Arguments command,
                            const TaskEnvironment& environment);

}  // namespace weft::agent
