#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct DelimitedRow {
  int line = 0;
  /// Up to the last that is not blank.
  std::vector<std::string> cells;
  /// With the blank ones after that.
  std::size_t width = 0;
  bool follows_blank_row = false;
};

/// The rows that are not blank, quoted as in RFC 4180, with any line ending. Throws a FileError for a quote
/// that is never closed.
std::vector<DelimitedRow> split_rows(std::string_view text, char delimiter, const std::string& source);

}  // namespace weft
