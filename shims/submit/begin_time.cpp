#include "shims/submit/begin_time.hpp"

#include <array>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

constexpr std::time_t kDay = 86'400;

std::optional<double> delay_in(const std::string& text) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"seconds", 1}, {"minutes", 60}, {"hours", 3600}, {"days", kDay}, {"weeks", 7 * kDay}});
  char* rest = nullptr;
  const auto count = static_cast<double>(std::strtol(text.c_str(), &rest, 10));
  if (rest == text.c_str() && !text.empty()) return std::nullopt;
  for (const auto& [unit, seconds] : kUnits) {
    if (unit.starts_with(rest)) return count * seconds;
  }
  return std::nullopt;
}

}  // namespace

double parse_begin_time(const std::string& text, std::time_t now) {
  const std::string word = in_lower_case(text);
  if (const auto delay = word.starts_with("now") ? delay_in(word.substr(3)) : std::nullopt)
    return static_cast<double>(now) + *delay;
  const std::map<std::string, std::string> named{
      {"midnight", "0:00"}, {"tomorrow", "0:00"}, {"noon", "12:00"}, {"fika", "15:00"}, {"teatime", "16:00"}};
  const std::string& time = named.contains(word) ? named.at(word) : text;
  for (const char* format :
       {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d", "%m/%d/%y", "%H:%M:%S", "%H:%M"}) {
    std::tm parts{};
    localtime_r(&now, &parts);
    parts.tm_hour = parts.tm_min = parts.tm_sec = 0;
    parts.tm_isdst = -1;
    const char* const end = strptime(time.c_str(), format, &parts);
    if (end == nullptr || *end != '\0') continue;
    const std::time_t begin = std::mktime(&parts);
    const bool is_tomorrow = begin < now && std::string_view(format).starts_with("%H");
    return static_cast<double>(begin + (is_tomorrow ? kDay : 0));
  }
  throw InputError("Invalid --begin specification");
}

}  // namespace weft::shims
