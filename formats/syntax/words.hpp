#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace weft {

/// Calls `read(line without the spaces at its ends, its number)` until that gives false.
template <class Read>
void for_each_line(std::string_view text, Read read) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!read(trimmed(line), number)) return;
  }
}

/// The same for HTCondor's files, where a backslash continues a line. It leaves out blank lines and comments.
std::vector<std::pair<std::string, int>> statements_in(std::string_view text);

/// Splits at spaces outside `quotes`, which it drops, up to a word that starts with `#`. A backslash before
/// a quote or a backslash stands for that. Throws an InputError for a quote that is left open.
std::vector<std::string> quoted_words(std::string_view line, std::string_view quotes);

}  // namespace weft
