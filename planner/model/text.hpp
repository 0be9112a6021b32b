#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The parts of `text` between separators, less the empty ones.
std::vector<std::string> split(std::string_view text, char separator);

/// With `_` for each control character, so that a name prints on one line.
std::string one_line(std::string text);

}  // namespace weft
