#pragma once

#include <span>
#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// How a command treats one of its words.
struct ArgumentUse {
  enum class Kind : std::uint8_t { path, text, shell_text, python_module };

  Kind kind = Kind::path;
  NamedPath::Use use = NamedPath::Use::unknown;
};

/// Says what a command does with each of its words. Only well-known programs give more than `unknown`.
std::vector<ArgumentUse> uses_of_arguments(std::span<const std::string_view> words);

}  // namespace weft
