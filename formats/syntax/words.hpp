#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace weft::formats {

/// Calls `read(line without the spaces at its ends, its number)` until that gives false.
template <class Read>
void for_each_line(std::string_view text, Read read) {
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!read(trimmed(line), number)) return;
  }
}

/// Returns the statements of an HTCondor file with their line numbers. A backslash continues a line, and
/// blank lines and comments are left out.
std::vector<std::pair<std::string, int>> statements_in(std::string_view text);

/// Splits at spaces outside `quotes`, which it drops, up to a word that starts with `#`. A backslash escapes
/// a quote or a backslash. Throws an InputError for a quote that is left open.
std::vector<std::string> quoted_words(std::string_view line, std::string_view quotes);

}  // namespace weft::formats
