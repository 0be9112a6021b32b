#pragma once

#include <span>

#include "formats/sheets/delimited.hpp"
#include "formats/sheets/table.hpp"

namespace weft::formats {

bool is_comment(const DelimitedRow& row);
/// Whether the row is a Markdown fence.
bool is_fence(const DelimitedRow& row);

/// Takes the rows under a header that are samples, each with a cell for every column. It passes over comments
/// and fences, and throws a FileError for a row that may or may not be a sample.
std::vector<DelimitedRow> take_sample_rows(std::span<DelimitedRow> body, const DelimitedRow& header,
                                           const std::string& source, const TableOptions& options);

}  // namespace weft::formats
