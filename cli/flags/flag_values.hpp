#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

// Each of these reads a flag's value, and throws an InputError that says what is wrong with it.
namespace weft::cli {

double parse_flag_number(const std::string& flag, std::string_view text, double least, double most);
std::uint64_t parse_flag_whole(const std::string& flag, std::string_view text);
Seconds parse_flag_duration(const std::string& flag, std::string_view text);
/// An empty text means on.
bool parse_on_off(const std::string& flag, const std::string& text);

/// Gives the index of `text` among `names`. `noun` says what they name, as in "unknown NOUN".
std::size_t index_of_choice(std::string_view noun, const std::string& text,
                            const std::vector<std::string_view>& names);

/// `names` must be in the order of the enumeration.
template <class Enum>
Enum parse_choice(std::string_view noun, const std::string& text,
                  const std::vector<std::string_view>& names) {
  return static_cast<Enum>(index_of_choice(noun, text, names));
}

}  // namespace weft::cli
