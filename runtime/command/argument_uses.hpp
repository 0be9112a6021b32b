#pragma once

#include <span>
#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

struct ArgumentUse {
  enum class Kind : std::uint8_t { path, text, shell_text, python_module };

  Kind kind = Kind::path;
  NamedPath::Use use = NamedPath::Use::unknown;
};

/// What a command does with each of its words, as far as its program is a well-known one.
std::vector<ArgumentUse> uses_of_arguments(std::span<const std::string_view> words);
/// The list has a space before and after each word.
bool is_one_of(std::string_view word, std::string_view list);

}  // namespace weft
