#pragma once

#include "app/status/task_story.hpp"
#include "base/os/process.hpp"

namespace weft::app {

/// Runs bash on this host in the task's folder and software, with its variables and an empty $WEFT_LOCAL. It
/// is interactive unless `command` is given. Its function `run` runs the task's command.
os::Exit open_task_shell(const TaskStory& story, const std::string& command);

}  // namespace weft::app
