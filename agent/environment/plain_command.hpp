#pragma once

#include <optional>
#include <string_view>

#include "base/os/process.hpp"

namespace weft::agent {

/// Returns the program and its arguments, if bash would do nothing with this script in this environment but
/// start them.
std::optional<os::Arguments> as_plain_command(std::string_view script,
                                              const std::vector<std::string>& environment);

}  // namespace weft::agent
