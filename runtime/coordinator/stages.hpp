#pragma once

#include "runtime/wire/messages.pb.h"
#include "weft/engine/commands.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Fills in what every attempt at the task has: its name, command, variables, folder and files.
void describe_task(const Workflow& workflow, TaskId id, wire::StartTask& start);

/// Fills in what else the attempt is to run and to read. `past` does not include this attempt yet.
void describe_stages(const Workflow& workflow, const StartAttempt& command, const TaskStatus& past,
                     wire::StartTask& start);

}  // namespace weft
