#pragma once

#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// Whether a variable differs from job to job, node to node or login to login. A result never depends on such
/// a variable. WEFT_TASK is not one.
bool differs_between_jobs(const std::string& name, const VariableLookup& lookup);

}  // namespace weft
