#pragma once

#include "runtime/command/task_commands.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::wire {

inline bool has_command(const StartTask& order) {
  return !order.skips_command() && (!order.script().empty() || !order.arguments().empty());
}
TaskCommands commands_of(const StartTask& order, const std::string& workflow_folder);

}  // namespace weft::wire
