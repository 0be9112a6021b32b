#include "formats/times/named_columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/sheets/sample_rows.hpp"

namespace weft::formats {

std::vector<DelimitedRow> rows_under(const Mentions& headings, std::string_view text,
                                     const std::string& source) {
  Layout layout = Layout::best_of(text, source, headings, "");
  std::vector rows{layout.header()};
  for (DelimitedRow& row : layout.body()) {
    if (is_comment(row) || is_fence(row) || row.cells == rows.front().cells) continue;
    if (row.cells.size() > rows.front().cells.size())
      throw FileError(source, row.line,
                      "this row has more cells than the header; a cell with a comma needs quotes");
    rows.push_back(std::move(row));
  }
  return rows;
}

NamedColumns::NamedColumns(const DelimitedRow& header, std::string source)
    : line_(header.line), source_(std::move(source)) {
  for (const std::string& cell : header.cells) headings_.push_back(in_lower_case(trimmed(cell)));
}

void NamedColumns::require(std::initializer_list<std::string_view> headings, std::string_view advice) const {
  if (std::ranges::none_of(headings, [&](std::string_view heading) { return has(heading); }))
    throw FileError(source_, line_, fmt::format("there is no column '{}'; {}", *headings.begin(), advice));
}

bool NamedColumns::has(std::string_view heading) const {
  return std::ranges::count(headings_, in_lower_case(heading)) > 0;
}

std::string_view NamedColumns::text(const DelimitedRow& row, std::string_view heading) const {
  const std::size_t column = std::ranges::find(headings_, in_lower_case(heading)) - headings_.begin();
  const std::string_view cell =
      column < std::min(row.cells.size(), headings_.size()) ? trimmed(row.cells[column]) : "";
  return cell == "-" || cell == "NA" || cell == "N/A" ? "" : cell;
}

}  // namespace weft::formats
