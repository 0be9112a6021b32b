#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::report {

using Row = std::vector<std::string>;

/// Left-aligned columns, two spaces apart, each line starting with `indent`.
std::string table(const std::vector<Row>& rows, std::string_view indent = "");

/// One cell of CSV that a spreadsheet takes as text, never as a formula.
std::string csv_text(std::string_view text);

/// Replaces control characters, which a terminal would act on.
std::string printable(std::string_view text);

}  // namespace weft::report
