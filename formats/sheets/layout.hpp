#pragma once

#include <span>
#include <tuple>

#include "formats/sheets/delimited.hpp"
#include "formats/sheets/table.hpp"

namespace weft::formats {

/// Gives the variable for a column. `Dose (mg)` gives `Dose_mg`.
std::string variable_for(std::string_view heading);

/// A sheet as one delimiter splits it: its header, and the rows that belong to that.
class Layout {
 public:
  /// Tries each delimiter. `section` is empty unless the user names one. Throws a FileError.
  static Layout best_of(std::string_view text, const std::string& source, const Mentions& mentioned,
                        const std::string& section);

  const DelimitedRow& header() const { return rows_[header_]; }
  std::span<DelimitedRow> body() { return std::span(rows_).subspan(header_ + 1); }

 private:
  using Score = std::tuple<std::ptrdiff_t, bool, std::ptrdiff_t, std::ptrdiff_t, std::size_t>;

  Layout(std::string_view text, char delimiter, const std::string& source, const Mentions& mentioned,
         const std::string& section);

  /// Drops all rows but those of one section, if the sheet has sections.
  void keep_one_section(const std::string& source, const Mentions& mentioned, const std::string& wanted);
  void find_header(const Mentions& mentioned);
  std::size_t header_by_shape() const;
  /// The right delimiter finds the names that the workflow uses, and gives the rows the header's width.
  Score score() const;

  std::vector<DelimitedRow> rows_;
  std::size_t header_ = 0;
  std::ptrdiff_t mentions_ = 0;
  /// This counts only if the layout proves to be the best.
  std::string section_mistake_;
};

}  // namespace weft::formats
