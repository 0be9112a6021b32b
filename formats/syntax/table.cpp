#include "formats/syntax/table.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <span>
#include <unordered_set>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/delimited.hpp"
#include "formats/syntax/input_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// `Dose (mg)` gives `Dose_mg`.
std::string variable_for(std::string_view heading) {
  std::string name;
  bool is_apart = false;
  for (const unsigned char letter : heading) {
    const bool is_kept = std::isalnum(letter) != 0 || letter == '_';
    if (is_kept && (name.empty() ? std::isdigit(letter) != 0 : is_apart)) name += '_';
    if (is_kept) name += static_cast<char>(letter);
    is_apart = !is_kept;
  }
  return name;
}

/// The text as one delimiter splits it.
class Layout {
 public:
  Layout(std::string_view text, char delimiter, const std::string& source, const Mentions& mentioned)
      : rows_(split_rows(text, delimiter, source)) {
    if (rows_.empty()) throw FileError(source, 1, "the table is empty; it needs a row of column names");
    constexpr std::size_t kMostRowsAboveHeader = 100;
    const auto top = std::span(rows_).first(std::min(rows_.size(), kMostRowsAboveHeader));
    const auto mentions_in = [&](const DelimitedRow& row) {
      const auto count = std::ranges::count_if(
          row.cells, [&](const std::string& cell) { return mentioned.contains(variable_for(cell)); });
      // A value may be spelt like a variable, so one name is not enough in the midst of a block of rows.
      const bool starts_block = &row == rows_.data() || row.follows_blank_row ||
                                (&row)[-1].cells.size() < row.cells.size() ||
                                (&row == &rows_[1] && row.width == 1);
      return count > (starts_block ? 0 : 1) ? std::pair(count, row.cells.size())
                                            : std::pair(std::ptrdiff_t{0}, std::size_t{0});
    };
    const auto best = std::ranges::max_element(top, {}, mentions_in);
    mentions_ = mentions_in(*best).first;
    header_ = mentions_ > 0 ? best - top.begin() : header_by_shape();
  }

  const DelimitedRow& header() const { return rows_[header_]; }
  std::span<DelimitedRow> body() { return std::span(rows_).subspan(header_ + 1); }
  /// The right delimiter finds the names that the workflow uses, and gives the rows the header's width.
  auto score() const {
    const auto alike =
        std::ranges::count(std::span(rows_).subspan(header_), header().width, &DelimitedRow::width);
    const bool is_unsplit =
        header().width == 1 && header().cells.front().find_first_of(",;\t") != std::string::npos;
    return std::tuple(mentions_, !is_unsplit, header().cells.size() > 1 ? alike : 0, alike,
                      header().cells.size());
  }

 private:
  /// The header is the row after a sequencer's [Data], or else the first row that is as wide as most are. In
  /// a single column, a row with a blank row under it is a title.
  std::size_t header_by_shape() const {
    const auto section = std::ranges::find(rows_, std::vector<std::string>{"[Data]"}, &DelimitedRow::cells);
    if (rows_.end() - section > 1) return section - rows_.begin() + 1;
    std::map<std::size_t, std::size_t, std::greater<>> counts;
    for (const DelimitedRow& row : rows_) ++counts[row.cells.size()];
    if (counts.size() > 1) counts.erase(1);
    const std::size_t usual =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    if (usual == 1)
      return rows_.size() > 2 && rows_[1].follows_blank_row && !rows_[2].follows_blank_row ? 1 : 0;
    return std::ranges::find_if(rows_, [&](const DelimitedRow& row) { return row.cells.size() >= usual; }) -
           rows_.begin();
  }

  std::vector<DelimitedRow> rows_;
  std::size_t header_ = 0;
  std::ptrdiff_t mentions_ = 0;
};

Layout best_layout(std::string_view text, const std::string& source, const Mentions& mentioned) {
  constexpr std::string_view kHint = "sep=";
  // Excel names the delimiter like this. What is left of that line counts as a blank row.
  if (text.starts_with(kHint) && text.size() > kHint.size())
    return {text.substr(kHint.size()), text[kHint.size()], source, mentioned};
  Layout best(text, '\t', source, mentioned);
  for (const char delimiter : {';', ','}) {
    if (!text.empty() && text.find(delimiter) == std::string_view::npos) continue;
    if (Layout other(text, delimiter, source, mentioned); other.score() > best.score())
      best = std::move(other);
  }
  return best;
}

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

void require_fit(const DelimitedRow& row, const DelimitedRow& header, const std::string& source) {
  if (row.cells.size() > header.cells.size()) {
    throw FileError(source, row.line,
                    fmt::format("this row has {} cells, and the header on line {} has {}; name every column, "
                                "and quote a value that holds the delimiter",
                                row.cells.size(), header.line, header.cells.size()));
  }
  for (const std::string& cell : row.cells) {
    if (cell.size() > limits::kArgumentBytes)
      throw FileError(source, row.line,
                      fmt::format("a cell is longer than the limit of {} bytes", limits::kArgumentBytes));
  }
}

/// A label joins the fewest leading columns that tell the rows apart. If none do, it is the first column and
/// the row's number.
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

}  // namespace

Table parse_table(std::string_view bytes, const std::string& source, const Mentions& mentioned) {
  constexpr std::size_t kMostColumns = 1000;
  const InputText input(bytes, source);
  if (input.view().find('\0') != std::string_view::npos)
    throw FileError(source, 1, "this is not text; save the sheet as CSV");
  if (std::cmp_greater(std::ranges::count(input.view(), '\n'), 2 * limits::kTasks))
    throw FileError(source, 1, limits::past_tasks());
  Layout layout = best_layout(input.view(), source, mentioned);
  const DelimitedRow& header = layout.header();
  if (header.cells.size() > kMostColumns)
    throw FileError(source, header.line, fmt::format("past the limit of {} columns", kMostColumns));
  // If the header has spaces after its delimiters, the spaces around the rows' values are padding too.
  const bool is_padded =
      std::ranges::any_of(header.cells, [](const std::string& cell) { return cell.starts_with(' '); });
  Table table{variables_of(header, source)};
  for (DelimitedRow& row : layout.body()) {
    require_fit(row, header, source);
    if (row.cells == header.cells) continue;
    row.cells.resize(header.cells.size());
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
