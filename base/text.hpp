#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Splits the text at each separator, and drops the empty parts.
std::vector<std::string> split(std::string_view text, char separator);

/// Replaces each control character with `_`, so that a name prints on one line.
std::string one_line(std::string text);

/// Removes spaces, tabs and carriage returns from both ends.
std::string_view trimmed(std::string_view text);
std::string in_lower_case(std::string_view text);
/// Quotes any text as one word for a POSIX shell.
std::string shell_quote(std::string_view text);

}  // namespace weft
