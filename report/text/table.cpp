#include "report/text/table.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace weft::report {

std::string table(const std::vector<Row>& rows, std::string_view indent) {
  // One very long name must not push every row's other columns off the screen.
  constexpr std::size_t kWidestAligned = 60;
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::clamp(row[column].size(), widths[column], kWidestAligned);
    }
  }
  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (std::size_t column = 0; column < row.size(); ++column)
      text += fmt::format("{:{}}  ", row[column], widths[column]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return std::iscntrl(letter) != 0 && letter != '\t'; }, '?');
  return shown;
}

}  // namespace weft::report
