#include "formats/syntax/delimited.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

/// `text` starts after the opening quote, and is left after the closing one. False if there is none.
bool take_quoted(std::string_view& text, std::string& cell) {
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('"')) return true;
    cell += '"';
    text.remove_prefix(1);
  }
  return false;
}

std::string take_cell(std::string_view& text, char delimiter, int& line, const std::string& source) {
  std::string cell;
  if (const std::size_t first = text.find_first_not_of(' ');
      first != std::string_view::npos && text[first] == '"') {
    text.remove_prefix(first + 1);
    if (!take_quoted(text, cell))
      throw FileError(source, line, "a quote opens a cell here, and none closes it");
    line += static_cast<int>(std::ranges::count(cell, '\n'));
  }
  const std::array ends{delimiter, '\r', '\n'};
  const std::size_t length = std::min(text.find_first_of({ends.data(), ends.size()}), text.size());
  cell += text.substr(0, length);
  text.remove_prefix(length);
  return cell;
}

}  // namespace

std::vector<DelimitedRow> split_rows(std::string_view text, char delimiter, const std::string& source) {
  std::vector<DelimitedRow> rows;
  bool follows_blank_row = false;
  for (int line = 1; !text.empty(); ++line) {
    DelimitedRow row{.line = line, .follows_blank_row = follows_blank_row};
    row.cells.push_back(take_cell(text, delimiter, line, source));
    while (text.starts_with(delimiter)) {
      text.remove_prefix(1);
      row.cells.push_back(take_cell(text, delimiter, line, source));
    }
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    row.width = row.cells.size();
    while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
    follows_blank_row = row.cells.empty();
    if (!follows_blank_row) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace weft
