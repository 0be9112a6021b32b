#pragma once

#include <initializer_list>
#include <optional>

#include "formats/sheets/layout.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

/// Finds the delimiter, and the header that has these names. It gives that first, and then the rows of
/// values.
std::vector<DelimitedRow> rows_under(const Mentions& headings, std::string_view text,
                                     const std::string& source);

/// Finds the cells of a tool's table by their headings, in any letter case.
class NamedColumns {
 public:
  NamedColumns(const DelimitedRow& header, std::string source);

  /// Throws a FileError, with this advice, unless the table has one of the headings.
  void require(std::initializer_list<std::string_view> headings, std::string_view advice) const;
  bool has(std::string_view heading) const;
  /// It is empty if the column is missing, or the cell says that there is no value.
  std::string_view text(const DelimitedRow& row, std::string_view heading) const;

  /// Applies `parse` to a cell that has a value, and gives its InputError this place.
  template <class Parse>
  auto value(const DelimitedRow& row, std::string_view heading, Parse parse) const {
    const std::string_view typed = text(row, heading);
    try {
      return typed.empty() ? std::nullopt : std::optional(parse(typed));
    } catch (const InputError& mistake) {
      throw FileError(source_, row.line, std::string(heading) + ": " + mistake.what());
    }
  }

 private:
  std::vector<std::string> headings_;
  int line_;
  std::string source_;
};

}  // namespace weft::formats
