#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The parts of `text` between separators, less the empty ones.
std::vector<std::string> split(std::string_view text, char separator);

/// With `_` for each control character, so that a name prints on one line.
std::string one_line(std::string text);

/// Without the spaces, tabs and carriage returns at its ends.
std::string_view trimmed(std::string_view text);
std::string in_lower_case(std::string_view text);
/// One word for a POSIX shell, whatever `text` holds.
std::string shell_quote(std::string_view text);

}  // namespace weft
