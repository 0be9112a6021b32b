#include "formats/sheets/sample_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft::formats {

namespace {

constexpr std::string_view kTotals =
    "|total|totals|grand "
    "total|subtotal|sub-total|sum|summary|mean|average|avg|median|stdev|summe|gesamt|totale|"
    "totaal|somme|moyenne|mittelwert|";
constexpr std::string_view kUnits =
    "|unit|units|%|s|ms|sec|min|h|hr|d|days|years|m|cm|mm|um|µm|nm|km|g|kg|mg|ug|µg|ng|l|ml|ul|µl|mol|mmol|"
    "bp|kb|mb|"
    "gb|gib|mib|°c|k|hz|v|pa|ppm|eur|usd|€|$|count|text|string|int|integer|float|number|numeric|categorical|"
    "date|";

bool is_listed(std::string_view words, std::string_view cell) {
  return !cell.empty() && words.find("|" + in_lower_case(cell) + "|") != std::string_view::npos;
}

std::string_view label_of(const DelimitedRow& row) {
  return trimmed(
      *std::ranges::find_if(row.cells, [](const std::string& cell) { return !trimmed(cell).empty(); }));
}

bool is_number(std::string_view cell) {
  cell = trimmed(cell);
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         cell.find_first_not_of("0123456789+-.,eE%' ") == std::string_view::npos;
}

bool is_unit(std::string_view cell) {
  cell = trimmed(cell);
  const bool is_bracketed = cell.size() > 2 && (cell.front() == '(' || cell.front() == '[') &&
                            (cell.back() == ')' || cell.back() == ']');
  return is_bracketed || is_listed(kUnits, cell.substr(0, cell.find('/')));
}

/// Whether the row lacks the first cell that all the others have.
bool stands_out(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  const auto lacks_first = [](const DelimitedRow& any) { return trimmed(any.cells.front()).empty(); };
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

bool looks_like_totals(const DelimitedRow& row, const std::vector<DelimitedRow>& rows) {
  std::string_view label = label_of(row);
  if (label.ends_with(':')) label.remove_suffix(1);
  const bool is_last = &row == &rows.back();
  const std::string lower = in_lower_case(label);
  if (lower.starts_with("total ") || lower.ends_with(" total") || lower == "total" || lower == "subtotal")
    return true;
  // A sweep may well have the values mean and median, but then not beside the figures of other rows.
  if (is_listed(kTotals, label) && &row != &rows.front() &&
      (row.cells.size() == 1 ? is_last : std::ranges::any_of(row.cells, is_number)))
    return !is_listed(kTotals, label_of(rows.front()));
  return is_last && stands_out(row, rows);
}

void require_fit(const DelimitedRow& row, const DelimitedRow& header, const std::string& source, bool pads) {
  if (row.width < header.cells.size() && !pads) {
    throw FileError(
        source, row.line,
        fmt::format("this row has {}, and the header on line {} has {}; add the missing delimiters, or write "
                    "table: {{file: {}, pad: true}}, or skip: [\"{}\"] if it is no sample",
                    counted(row.width, "cell"), header.line, header.cells.size(), source, label_of(row)));
  }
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

bool is_named_in(const std::vector<std::string>& labels, const DelimitedRow& row) {
  return !labels.empty() && std::ranges::count(labels, label_of(row)) > 0;
}

void require_no_doubt(const std::vector<DelimitedRow>& rows, const std::string& source,
                      const TableOptions& options) {
  for (const DelimitedRow& row : rows) {
    const bool is_of_units = &row == &rows.front() && looks_like_units(rows);
    if ((!is_of_units && !looks_like_totals(row, rows)) || is_named_in(options.kept, row)) continue;
    throw FileError(
        source, row.line,
        fmt::format("this looks like a row of {}; write table: {{file: {}, skip: [\"{}\"]}} to pass over "
                    "it, or keep instead of skip if it is a sample",
                    is_of_units ? "units" : "totals", source, label_of(row)));
  }
}

}  // namespace

bool is_comment(const DelimitedRow& row) { return trimmed(row.cells.front()).starts_with('#'); }

bool is_fence(const DelimitedRow& row) {
  const std::string_view cell = trimmed(row.cells.front());
  return cell.starts_with("```") || cell.starts_with("~~~");
}

std::vector<DelimitedRow> take_sample_rows(std::span<DelimitedRow> body, const DelimitedRow& header,
                                           const std::string& source, const TableOptions& options) {
  std::vector<DelimitedRow> rows;
  bool is_past_fence = false;
  for (DelimitedRow& row : body) {
    is_past_fence |= is_fence(row);
    const bool is_kept = is_named_in(options.kept, row);
    if (is_comment(row) && !is_kept && std::ranges::any_of(row.cells, [](const std::string& cell) {
          return cell.find('\n') != std::string::npos;
        }))
      throw FileError(source, row.line,
                      "a quote in this comment takes in the lines below it; remove the quote");
    if (is_fence(row) || row.cells == header.cells || is_named_in(options.skipped, row) ||
        (is_comment(row) && !is_kept))
      continue;
    if (is_past_fence && !is_kept)
      throw FileError(source, row.line,
                      "this text follows the Markdown fence that ends the table; remove it");
    require_fit(row, header, source, options.pads);
    row.cells.resize(header.cells.size());
    rows.push_back(std::move(row));
  }
  require_no_doubt(rows, source, options);
  return rows;
}

}  // namespace weft::formats
