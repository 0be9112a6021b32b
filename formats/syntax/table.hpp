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
};

using Mentions = std::set<std::string, std::less<>>;

/// Reads a sheet as a spreadsheet saves it. `mentioned` are the variables that the workflow uses, which tell
/// the header from a title. Throws a FileError.
Table parse_table(std::string_view bytes, const std::string& source, const Mentions& mentioned);

}  // namespace weft::formats
