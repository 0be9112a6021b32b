#pragma once

#include "messages.pb.h"
#include "weft/engine/commands.hpp"
#include "weft/model/run_status.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Says what the attempt is to run and to read. `past` does not have it yet.
void describe_stages(const Workflow& workflow, const StartAttempt& command, const TaskStatus& past,
                     wire::StartTask& start);

}  // namespace weft
