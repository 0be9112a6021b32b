#pragma once

#include "agent/task/task_setting.hpp"

namespace weft {

/// Adds to the report what the order's globs match and its files hold. Throws a std::system_error.
void read_sources(const wire::StartTask& order, const TaskSetting& setting, wire::AttemptReport& report);

}  // namespace weft
