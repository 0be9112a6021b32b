#include "formats/syntax/slurm_values.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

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

int count_gpus(std::string_view resources) {
  int total = 0;
  for (const std::string& resource : split(resources, ',')) {
    const std::vector<std::string> parts = split(resource.substr(0, resource.find('(')), ':');
    if (parts.empty() || parts.front() != "gpu") continue;
    const bool is_counted = parts.back().find_first_not_of("0123456789") == std::string::npos;
    total = std::min(total + (is_counted ? parse_count(parts.back(), 0, limits::kCores) : 1), limits::kCores);
  }
  return total;
}

}  // namespace weft::formats
