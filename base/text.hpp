#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Splits the text at each separator, and drops the empty parts.
std::vector<std::string> split(std::string_view text, char separator);

/// Replaces each control character with `_`, so that a name prints on one line.
std::string one_line(std::string text);

/// Writes control characters as JSON does, except tabs and line ends, so that none can command a terminal.
std::string escape_controls(std::string_view text);

/// Removes spaces, tabs and carriage returns from both ends.
std::string_view trimmed(std::string_view text);
std::string in_lower_case(std::string_view text);
/// Replaces each `$(name)` by the value of that name, and leaves any other as it is.
std::string fill_macros(std::string_view text,
                        const std::vector<std::pair<std::string, std::string>>& macros);
/// Quotes any text as one word for a POSIX shell.
std::string shell_quote(std::string_view text);

}  // namespace weft
