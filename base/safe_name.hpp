#pragma once

#include <string>
#include <string_view>

namespace weft {

/// Shortens a workflow's name and replaces odd characters, so that it is safe as a file name or a job name.
std::string safe_name(std::string_view workflow_name);

/// Gives `safe_name` followed by the local date and time.
std::string dated_name(std::string_view workflow_name);

}  // namespace weft
