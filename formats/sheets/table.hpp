#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace weft::formats {

/// Rows of values for some variables.
struct Table {
  std::vector<std::string> variables;
  std::vector<std::vector<std::string>> rows;
  /// What each row adds to a task's name. They all differ.
  std::vector<std::string> labels;
  /// This is empty unless the wrong row may have been taken for the header.
  std::string warning;
  /// If the rows come from a sheet, these are its name and each row's line.
  std::string source;
  std::vector<int> lines;
};

/// What the user says about a sheet that would otherwise be ambiguous.
struct TableOptions {
  std::string section;
  /// These name rows by their first cell that is not empty.
  std::vector<std::string> skipped;
  std::vector<std::string> kept;
  bool pads = false;
};

using Mentions = std::set<std::string, std::less<>>;

/// Reads a sheet as a spreadsheet saves it. `mentioned` are the variables that the workflow uses, which tell
/// the header from a title. Throws a FileError.
Table parse_table(std::string_view bytes, const std::string& source, const Mentions& mentioned,
                  const TableOptions& options = {});

/// A label joins the fewest leading columns that tell the rows apart. If none do, it is the first column and
/// the row's number.
std::vector<std::string> labels_of(const Table& table);

}  // namespace weft::formats
