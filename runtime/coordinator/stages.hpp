#pragma once

#include "runtime/wire/messages.pb.h"
#include "weft/engine/commands.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// Fills in what the attempt is to run and to read. `past` does not include this attempt yet.
void describe_stages(const Workflow& workflow, const StartAttempt& command, const TaskStatus& past,
                     wire::StartTask& start);

}  // namespace weft
