#include "formats/sheets/doubtful_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>
#include <span>

#include "base/text.hpp"
#include "base/word_list.hpp"

namespace weft::formats {

namespace {

constexpr std::string_view kTotals =
    " total totals subtotal sub-total sum summary mean average avg median stdev stddev sd summe"
    " gesamt gesamtsumme gesamtergebnis totale totaal somme moyenne mittelwert ";
constexpr std::string_view kUnits =
    " unit units % s ms sec min h hr d days years m cm mm um µm nm km g kg mg ug µg ng l ml ul µl mol"
    " mmol bp kb mb gb gib mib °c k hz v pa ppm eur usd € $ count text string int integer float"
    " number numeric categorical date ";

bool is_number(std::string_view cell) {
  cell = trimmed(cell);
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         cell.find_first_not_of("0123456789+-.,eE%' ") == std::string_view::npos;
}

bool is_unit(std::string_view cell) {
  cell = trimmed(cell);
  const bool is_bracketed = cell.size() > 2 && (cell.front() == '(' || cell.front() == '[') &&
                            (cell.back() == ')' || cell.back() == ']');
  return is_bracketed || is_one_of(in_lower_case(cell.substr(0, cell.find('/'))), kUnits);
}

bool lacks_first(const DelimitedRow& row) { return trimmed(row.cells.front()).empty(); }

/// Whether the row lacks the first cell that all the others have.
bool stands_out(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  return rows.size() > 1 && lacks_first(row) && std::ranges::count_if(rows, lacks_first) == 1;
}

bool looks_like_units(const std::vector<DelimitedRow>& rows) {
  const DelimitedRow& first = rows.front();
  if (rows.size() == 1 || std::ranges::any_of(first.cells, is_number)) return stands_out(first, rows);
  for (std::size_t column = 0; column < first.cells.size(); ++column) {
    if (is_unit(first.cells[column]) && is_number(rows[1].cells[column])) return true;
  }
  const auto is_unit_or_empty = [](const std::string& cell) {
    return trimmed(cell).empty() || is_unit(cell);
  };
  return stands_out(first, rows) ||
         (first.cells.size() > 1 && std::ranges::all_of(first.cells, is_unit_or_empty) &&
          !std::ranges::all_of(rows[1].cells, is_unit_or_empty));
}

/// Gives `a9` for s12, and `Aa` for All.
std::string shape_of(std::string_view text) {
  std::string shape;
  for (const unsigned char letter : text) {
    char kind = std::isupper(letter) != 0 ? 'A' : 'a';
    if (std::isdigit(letter) != 0) kind = '9';
    if (!shape.ends_with(kind)) shape += kind;
  }
  return shape;
}

bool is_sum_in_last_row(const std::vector<DelimitedRow>& rows, std::size_t column) {
  std::vector<double> values;
  for (const DelimitedRow& row : rows) {
    std::string cell = row.cells[column];
    if (!is_number(cell)) return false;
    std::ranges::replace(cell, ',', '.');
    values.push_back(std::strtod(cell.c_str(), nullptr));
  }
  const double sum = std::accumulate(values.begin(), values.end() - 1, 0.0);
  // Doses of 5, 10 and 15 add up by chance, and so does a column of 0, 1 and 1.
  const bool is_by_chance =
      (values.size() == 3 && values[1] == 2 * values[0]) || std::ranges::count(values, values.back()) > 1;
  return !is_by_chance && std::abs(sum - values.back()) <= 1e-9 * std::abs(sum);
}

/// Whether the last row adds up a column, under a name that is not like those of the samples.
bool ends_with_sum(const std::vector<DelimitedRow>& rows) {
  const std::vector<std::string>& last = rows.back().cells;
  const auto name = static_cast<std::size_t>(std::ranges::find_if_not(last, is_number) - last.begin());
  if (rows.size() < 3 || name == last.size()) return false;
  const auto is_alike = [&](const DelimitedRow& row) {
    return shape_of(row.cells[name]) == shape_of(last[name]);
  };
  if (std::ranges::count_if(rows, is_alike) > 1) return false;
  for (std::size_t column = name + 1; column < last.size(); ++column) {
    if (is_sum_in_last_row(rows, column)) return true;
  }
  return false;
}

/// Whether the row is one of a few at the end which alone lack their first cells.
bool is_unnamed_at_end(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  constexpr std::ptrdiff_t kFew = 3;
  const std::ptrdiff_t from_end = &rows.back() - &row + 1;
  if (from_end > kFew || !lacks_first(row)) return false;
  const auto first = std::ranges::find_if(rows, lacks_first);
  const std::ptrdiff_t count = rows.end() - first;
  return count <= std::min(kFew, first - rows.begin()) && std::all_of(first, rows.end(), lacks_first);
}

/// Whether the row comes after a blank one, and has no figures or no second cell where the rows above have.
bool looks_like_note(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  if (!row.follows_blank_row || &row == &rows.front()) return false;
  const auto has_figure = [](const DelimitedRow& any) { return std::ranges::any_of(any.cells, is_number); };
  const auto has_several = [](const DelimitedRow& any) {
    return std::ranges::count_if(any.cells, [](const std::string& cell) { return !trimmed(cell).empty(); }) >
           1;
  };
  const std::span above(rows.data(), &row);
  return (!has_figure(row) && std::ranges::all_of(above, has_figure)) ||
         (!has_several(row) && std::ranges::all_of(above, has_several));
}

bool looks_like_totals(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  std::string_view label = label_of(row);
  if (label.ends_with(':')) label.remove_suffix(1);
  const bool is_last = &row == &rows.back();
  const std::string lower = in_lower_case(label);
  if (lower.starts_with("total ") || lower.starts_with("total(") || lower.starts_with("sum of ") ||
      lower.ends_with(" total") || lower == "total" || lower == "subtotal")
    return true;
  // A sweep may well have the values mean and median, but then not beside the figures of other rows.
  if (is_one_of(lower, kTotals) && &row != &rows.front() &&
      (row.cells.size() == 1 ? is_last : std::ranges::any_of(row.cells, is_number)))
    return !is_one_of(in_lower_case(label_of(rows.front())), kTotals);
  return is_unnamed_at_end(row, rows) || (is_last && ends_with_sum(rows));
}

}  // namespace

std::string_view label_of(const DelimitedRow& row) {
  return trimmed(
      *std::ranges::find_if(row.cells, [](const std::string& cell) { return !trimmed(cell).empty(); }));
}

std::string_view doubt_about(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  if (&row == &rows.front() && looks_like_units(rows)) return "a row of units";
  if (looks_like_totals(row, rows)) return "a row of totals";
  return looks_like_note(row, rows) ? "a note, or another table" : "";
}

bool may_be_sample(const DelimitedRow& comment, const std::vector<DelimitedRow>& rows) {
  // A number, a colour, or a spreadsheet's error value.
  static const std::regex kValue("#([0-9]+|[0-9a-fA-F]{6}|N/A|[A-Z/0]+[!?])");
  constexpr std::size_t kLongest = 20;
  const std::string label(label_of(comment));
  // Among numbered samples, #2 is the second one, switched off.
  return label.size() < kLongest && std::regex_match(label, kValue) &&
         (rows.empty() || !is_number(label.substr(1)) || !is_number(label_of(rows.front())));
}

}  // namespace weft::formats
