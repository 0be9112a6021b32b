#pragma once

#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// Whether a variable is one of those that differ from job to job, node to node or login to login. A result
/// does not depend on these. The name of a task is not one of them.
bool differs_between_jobs(const std::string& name, const VariableLookup& lookup);

}  // namespace weft
