#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::formats {

struct DelimitedRow {
  int line = 0;
  /// The cells up to the last that is not blank.
  std::vector<std::string> cells;
  /// The number of cells, including the blank ones at the end.
  std::size_t width = 0;
  bool follows_blank_row = false;
};

/// Returns the rows that are not blank. Cells are quoted as in RFC 4180, and lines may have any ending.
/// Throws a FileError for a quote that is never closed.
std::vector<DelimitedRow> split_rows(std::string_view text, char delimiter, const std::string& source);

}  // namespace weft::formats
