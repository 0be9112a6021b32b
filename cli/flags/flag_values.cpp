#include "cli/flags/flag_values.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

double parse_flag_number(const std::string& flag, std::string_view text, double least, double most) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  throw InputError(fmt::format("{}: '{}' is not a number from {:g} to {:g}", flag, text, least, most));
}

std::uint64_t parse_flag_whole(const std::string& flag, std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end()) return value;
  throw InputError(flag + ": '" + std::string(text) + "' is not a whole number from 0 up");
}

Seconds parse_flag_duration(const std::string& flag, std::string_view text) try {
  return parse_duration(text);
} catch (const InputError& mistake) {
  throw InputError(flag + ": " + mistake.what());
}

bool parse_on_off(const std::string& flag, const std::string& text) {
  if (text.empty() || text == "on" || text == "off") return text != "off";
  throw InputError(flag + ": '" + text + "' is neither on nor off");
}

std::size_t index_of_choice(std::string_view noun, const std::string& text,
                            const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) return found - names.begin();
  throw InputError(fmt::format("unknown {} '{}'{}", noun, text, suggestion_or_choices(text, names)));
}

}  // namespace weft::cli
