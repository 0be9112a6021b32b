#include "formats/syntax/slurm_values.hpp"

#include <cmath>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// Drops what is in parentheses, and writes `gpu=2` and `gpu*2` as `gpu:2`.
std::string with_only_colons(std::string_view text) {
  std::string plain;
  for (int depth = 0; const char letter : text) {
    if (letter == '(') ++depth;
    if (depth == 0) plain += letter == '=' || letter == '*' ? ':' : letter;
    if (letter == ')') --depth;
  }
  return plain;
}

}  // namespace

std::optional<Seconds> parse_time_limit(std::string_view text) {
  const std::string word = in_lower_case(text);
  if (word.empty() || word == "-1" || word == "unlimited" || word == "infinite" || word == "none")
    return std::nullopt;
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const std::vector<std::string> fields = split(text.substr(dash + 1), ':');
  const auto total =
      to_clock_seconds(has_days ? text.substr(0, dash) : "0", fields,
                       has_days || fields.size() == 3 ? ClockField::hours : ClockField::minutes);
  if (!total || text.find_first_not_of("0123456789:-") != std::string_view::npos || fields.size() > 3)
    throw InputError(
        fmt::format("'{}' is not a time such as 90, 1:30:00 or 2-12", one_line(std::string(text))));
  return *total > 0 && *total <= limits::kLongestSeconds ? std::optional(Seconds(*total)) : std::nullopt;
}

/// sbatch takes `4GB` to mean 4G.
Bytes parse_slurm_memory(const std::string& text) {
  return parse_memory(text.substr(0, text.find_last_not_of("Bb") + 1));
}

int parse_positive(const std::string& text) { return parse_count(text, 1, limits::kCores); }

std::pair<int, int> parse_node_range(const std::string& text) {
  const int least = parse_positive(text.substr(0, text.find('-')));
  return {least, parse_count(text.substr(text.find('-') + 1), least, limits::kCores)};
}

std::int64_t parse_gres_count(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = in_lower_case(text.substr(digits));
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit.front());
  const double count =
      digits == 0 || power == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "b")
          ? limits::kLargestSize
          : parse_number(text.substr(0, digits)) * std::pow(1024.0, power);
  if (count >= limits::kLargestSize)
    throw InputError(fmt::format("'{}' is not a count such as 2 or 50G", one_line(std::string(text))));
  return std::llround(count);
}

std::vector<Gres> parse_gres_list(std::string_view text) {
  std::vector<Gres> list;
  for (const std::string& entry : split(with_only_colons(text), ',')) {
    std::vector<std::string> parts = split(entry.starts_with("gres/") ? entry.substr(5) : entry, ':');
    std::erase_if(parts, [](const std::string& part) { return part == "gres" || part == "no_consume"; });
    if (parts.empty() || in_lower_case(parts.front()) == "none") continue;
    Gres& gres = list.emplace_back(Gres{parts.front()});
    // A type may start with a digit too, as 2080ti does.
    const std::string_view last = parts.back();
    const std::size_t digits = std::min(last.find_first_not_of("0123456789"), last.size());
    const bool is_counted =
        parts.size() > 2 || (parts.size() == 2 && digits > 0 &&
                             last.find_first_not_of("kKmMgGtTbB", digits) == std::string::npos);
    if (is_counted) gres.count = parse_gres_count(last);
    if (parts.size() > (is_counted ? 2 : 1)) gres.type = parts[1];
  }
  return list;
}

int count_gpus(std::string_view resources) {
  std::int64_t total = 0;
  for (const Gres& gres : parse_gres_list(resources))
    total = std::min<std::int64_t>(total + (gres.name == "gpu" ? gres.count : 0), limits::kCores);
  return static_cast<int>(total);
}

}  // namespace weft::formats
