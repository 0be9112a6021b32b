#include "base/safe_name.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/chrono.h>

namespace weft {

std::string safe_name(std::string_view workflow_name) {
  constexpr std::size_t kLongest = 48;
  std::string name(workflow_name.substr(0, kLongest));
  const auto is_unsafe = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '-' && letter != '.';
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  if (name.empty() || name.front() == '-' || name.front() == '.') name.insert(0, "_");
  return name;
}

std::string dated_name(std::string_view workflow_name) {
  return fmt::format("{}-{:%Y%m%d-%H%M%S}", safe_name(workflow_name), fmt::localtime(std::time(nullptr)));
}

}  // namespace weft
