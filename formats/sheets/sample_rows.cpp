#include "formats/sheets/sample_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/sheets/doubtful_rows.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft::formats {

namespace {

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
                                "also that of R's row names, and quote a value that holds the delimiter",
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

FileError doubt_error(const DelimitedRow& row, std::string_view doubt, const std::string& source) {
  return {source, row.line,
          fmt::format("this looks like {}; write table: {{file: {}, skip: [\"{}\"]}} to pass over "
                      "it, or keep instead of skip if it is a sample",
                      doubt, source, label_of(row))};
}

void require_no_doubt(const std::vector<DelimitedRow>& rows, const std::string& source,
                      const TableOptions& options) {
  for (const DelimitedRow& row : rows) {
    if (const std::string_view doubt = doubt_about(row, rows);
        !doubt.empty() && !is_named_in(options.kept, row))
      throw doubt_error(row, doubt, source);
  }
}

/// R writes no heading for its row names. If its last column is empty, that looks like a spare delimiter.
void require_no_row_names(const std::vector<DelimitedRow>& rows, const DelimitedRow& header,
                          const std::string& source) {
  const auto is_one_wider = [&](const DelimitedRow& row) { return row.width == header.width + 1; };
  if (rows.empty() || !std::ranges::all_of(rows, is_one_wider)) return;
  throw FileError(source, header.line,
                  fmt::format("every row has one cell more than this header; if the first holds R's row "
                              "names, give that column a name, "
                              "and if the last is spare, write table: {{file: {}, pad: true}}",
                              source));
}

/// A misspelt label would leave a row among the samples, or out of them.
void require_known_labels(std::span<const DelimitedRow> body, const DelimitedRow& header,
                          const std::string& source, const TableOptions& options) {
  if (options.skipped.empty() && options.kept.empty()) return;
  std::vector<std::string_view> labels;
  for (const DelimitedRow& row : body) labels.push_back(label_of(row));
  for (const auto& [key, listed] : {std::pair("skip", &options.skipped), std::pair("keep", &options.kept)}) {
    for (const std::string& label : *listed) {
      if (std::ranges::find(labels, label) != labels.end()) continue;
      throw FileError(source, header.line,
                      fmt::format("{} lists '{}', but no row under this header starts with that{}", key,
                                  label, suggestion(label, labels)));
    }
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
  require_known_labels(body, header, source, options);
  std::vector<DelimitedRow> rows;
  std::vector<const DelimitedRow*> full_comments;
  bool is_past_fence = false;
  for (DelimitedRow& row : body) {
    is_past_fence |= is_fence(row);
    const bool is_kept = is_named_in(options.kept, row);
    if (is_comment(row) && !is_kept && std::ranges::any_of(row.cells, [](const std::string& cell) {
          return cell.find('\n') != std::string::npos;
        }))
      throw FileError(source, row.line,
                      "a quote in this comment takes in the lines below it; remove the quote");
    if (is_fence(row) || row.cells == header.cells || is_named_in(options.skipped, row)) continue;
    if (is_comment(row) && !is_kept) {
      if (row.width >= header.cells.size()) full_comments.push_back(&row);
      continue;
    }
    if (is_past_fence && !is_kept)
      throw FileError(source, row.line,
                      "this text follows the Markdown fence that ends the table; remove it");
    require_fit(row, header, source, options.pads);
    row.cells.resize(header.cells.size());
    rows.push_back(std::move(row));
  }
  for (const DelimitedRow* comment : full_comments) {
    if (may_be_sample(*comment, rows)) throw doubt_error(*comment, "a comment", source);
  }
  if (!options.pads) require_no_row_names(rows, header, source);
  require_no_doubt(rows, source, options);
  return rows;
}

}  // namespace weft::formats
