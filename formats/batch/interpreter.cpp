#include "formats/batch/interpreter.hpp"

#include "base/text.hpp"

namespace weft::formats {

std::vector<std::string> interpreter_of(std::string_view script) {
  if (!script.starts_with("#!")) return {};
  const std::string_view line = trimmed(script.substr(0, script.find('\n')).substr(2));
  if (line.empty()) return {};
  const std::size_t space = line.find_first_of(" \t");
  if (space == std::string_view::npos) return {std::string(line)};
  return {std::string(line.substr(0, space)), std::string(trimmed(line.substr(space)))};
}

}  // namespace weft::formats
