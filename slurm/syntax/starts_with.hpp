#pragma once

#include <string_view>

namespace weft::sbatch {

/// The plugins are C++17, whose strings lack this method.
constexpr bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

}  // namespace weft::sbatch
