#pragma once

#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// Finds the paths, as they are spelt, and the variables in a text for bash. `lookup` gives the variables
/// that the script starts with, and the script's own path under the name `0`.
Names names_in_shell(std::string_view text, const VariableLookup& lookup);

}  // namespace weft
