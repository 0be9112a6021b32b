#include "formats/sheets/table.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <unordered_set>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/sheets/layout.hpp"
#include "formats/sheets/sample_rows.hpp"
#include "formats/syntax/input_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

std::vector<std::string> variables_of(const DelimitedRow& header, const std::string& source) {
  std::vector<std::string> names;
  for (const std::string& heading : header.cells) {
    std::string name = variable_for(heading);
    if (name.empty()) name = fmt::format("column{}", names.size() + 1);
    if (name.starts_with("WEFT_") || name == "PATH" || name == "HOME")
      throw FileError(
          source, header.line,
          fmt::format("the column '{}' would replace a variable that tasks need; rename it", name));
    if (std::ranges::count(names, name) > 0)
      throw FileError(source, header.line,
                      fmt::format("two columns are named '{}'; is this row the header?", name));
    names.push_back(std::move(name));
  }
  return names;
}

std::string header_warning(const std::vector<std::string>& variables, const Mentions& mentioned) {
  for (const std::string& name : mentioned) {
    const auto column = std::ranges::find(variables, in_lower_case(name), in_lower_case);
    if (column != variables.end() && !mentioned.contains(*column))
      return fmt::format("the workflow uses ${}, but the column is ${}", name, *column);
  }
  if (std::ranges::any_of(variables, [&](const std::string& name) { return mentioned.contains(name); }))
    return {};
  return fmt::format("this is taken for the header, though the workflow names none of ${}",
                     fmt::join(variables, ", $"));
}

}  // namespace

std::vector<std::string> labels_of(const Table& table) {
  std::vector<std::string> labels(table.rows.size());
  for (std::size_t column = 0; column < table.variables.size(); ++column) {
    for (std::size_t row = 0; row < labels.size(); ++row)
      labels[row] += (column > 0 ? "." : "") + one_line(table.rows[row][column]);
    if (std::unordered_set<std::string_view>(labels.begin(), labels.end()).size() == labels.size())
      return labels;
  }
  for (std::size_t row = 0; row < labels.size(); ++row)
    labels[row] = fmt::format("{}.{}", table.rows[row].front(), row + 1);
  return labels;
}

Table parse_table(std::string_view bytes, const std::string& source, const Mentions& mentioned,
                  const TableOptions& options) {
  constexpr std::size_t kMostColumns = 1000;
  const InputText input(bytes, source);
  if (input.view().find('\0') != std::string_view::npos)
    throw FileError(source, 1, "this is not text; save the sheet as CSV");
  if (std::cmp_greater(std::ranges::count(input.view(), '\n'), 2 * limits::kTasks))
    throw FileError(source, 1, limits::past_tasks());
  Layout layout = Layout::best_of(input.view(), source, mentioned, options.section);
  const DelimitedRow& header = layout.header();
  if (header.cells.size() > kMostColumns)
    throw FileError(source, header.line, fmt::format("past the limit of {} columns", kMostColumns));
  // If the header has spaces after its delimiters, the spaces around the rows' values are padding too.
  const bool is_padded =
      std::ranges::any_of(header.cells, [](const std::string& cell) { return cell.starts_with(' '); });
  if (trimmed(header.cells.front()).starts_with('|'))
    throw FileError(source, header.line, "this is a Markdown table; save the sheet as CSV");
  const auto is_mentioned = [&](const std::string& word) { return mentioned.contains(variable_for(word)); };
  if (header.cells.size() == 1 && !is_mentioned(header.cells.front()) &&
      std::ranges::any_of(split(header.cells.front(), ' '), is_mentioned))
    throw FileError(source, header.line,
                    "these columns have only spaces between them; save the sheet as CSV");
  Table table{.variables = variables_of(header, source), .source = source};
  for (DelimitedRow& row : take_sample_rows(layout.body(), header, source, options)) {
    table.lines.push_back(row.line);
    for (std::string& cell : row.cells) {
      if (is_padded) cell = std::string(trimmed(cell));
    }
    table.rows.push_back(std::move(row.cells));
  }
  table.labels = labels_of(table);
  if (const std::string doubt = header_warning(table.variables, mentioned); !doubt.empty())
    table.warning = FileError(source, header.line, doubt).what();
  return table;
}

}  // namespace weft::formats
