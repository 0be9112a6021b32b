#pragma once

#include <string>
#include <string_view>

namespace weft {

/// A workflow's name, cut down to what is safe in a file name or a job name.
std::string safe_name(std::string_view workflow_name);

/// The same, followed by the local date and time.
std::string dated_name(std::string_view workflow_name);

}  // namespace weft
