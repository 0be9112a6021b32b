#pragma once

#include "formats/sheets/delimited.hpp"

namespace weft::formats {

/// Gives the first cell that is not blank, by which `skip` and `keep` name a row.
std::string_view label_of(const DelimitedRow& row);

/// Says what one of the rows looks like, such as "a row of totals". The text is empty if it looks like a
/// sample. All the rows must have as many cells.
std::string_view doubt_about(const DelimitedRow& row, const std::vector<DelimitedRow>& rows);

/// Whether a row that starts with # may be a sample, such as #12 or #N/A, among these rows that do not.
bool may_be_sample(const DelimitedRow& comment, const std::vector<DelimitedRow>& rows);

}  // namespace weft::formats
