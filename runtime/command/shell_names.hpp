#pragma once

#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// What a text for bash names, with paths as it spells them. `lookup` gives the variables that it starts
/// with, and as `0` the script's own path.
Names names_in_shell(std::string_view text, const VariableLookup& lookup);

}  // namespace weft
