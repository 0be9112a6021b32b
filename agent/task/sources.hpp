#pragma once

#include "agent/environment/task_environment.hpp"

namespace weft::agent {

/// Adds to the report what the order's globs match and its files hold. Throws a std::system_error.
void read_sources(const wire::StartTask& order, const TaskEnvironment& environment,
                  wire::AttemptReport& report);

}  // namespace weft::agent
