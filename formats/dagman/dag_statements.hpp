#pragma once

#include <string>
#include <vector>

namespace weft::formats {

struct DagStatement {
  /// It is in lower case, and includes the second word of SUBDAG and the kind of a SCRIPT.
  std::string keyword;
  std::vector<std::string> words;
  const std::string* source = nullptr;
  int line = 0;
  /// The lines of an inline submit description, which stands in `words` as `{`.
  std::vector<std::pair<std::string, int>> block;
  /// The DEFER and DEBUG options of a SCRIPT, with their values.
  std::vector<std::string> script_options;
};

/// `source` must outlive the statements. Throws a FileError.
std::vector<DagStatement> read_statements(std::string_view text, const std::string& source);

}  // namespace weft::formats
