#include "base/quantity.hpp"

#include <algorithm>
#include <charconv>

namespace weft {
namespace {

constexpr std::string_view kNumberStarts = "0123456789.";

void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

}  // namespace

std::optional<double> UnitTable::factor_of(std::string_view suffix) const {
  if (suffix.empty()) return bare;
  for (const Unit& unit : units) {
    if (suffix == unit.name) return unit.factor;
    if (!suffix.ends_with(unit.name)) continue;
    const auto prefix =
        std::ranges::find(prefixes, suffix.substr(0, suffix.size() - unit.name.size()), &Unit::name);
    if (prefix != prefixes.end()) return prefix->factor * unit.factor;
  }
  return std::nullopt;
}

std::optional<double> take_number(std::string_view& text) {
  skip_spaces(text);
  if (text.empty() || kNumberStarts.find(text.front()) == std::string_view::npos) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  skip_spaces(text);
  return value;
}

std::optional<double> take_quantity(std::string_view& text, const UnitTable& table) {
  const auto amount = take_number(text);
  const std::string_view suffix = text.substr(0, std::min(text.find_first_of(kNumberStarts), text.find(' ')));
  const auto factor = table.factor_of(suffix);
  if (!amount || !factor) return std::nullopt;
  text.remove_prefix(suffix.size());
  skip_spaces(text);
  return *amount * *factor;
}

std::optional<double> to_number(std::string_view text) {
  const auto value = take_number(text);
  return text.empty() ? value : std::nullopt;
}

std::optional<double> to_quantity(std::string_view text, const UnitTable& table) {
  const auto value = take_quantity(text, table);
  return text.empty() ? value : std::nullopt;
}

std::optional<double> to_clock_seconds(std::string_view days, std::span<const std::string> fields,
                                       ClockField first) {
  const auto day_count = to_number(days);
  if (!day_count) return std::nullopt;
  double total = *day_count * kSecondsPerDay;
  double unit = first == ClockField::hours ? kSecondsPerHour : kSecondsPerMinute;
  for (const std::string& field : fields) {
    const auto amount = to_number(field);
    if (!amount) return std::nullopt;
    total += *amount * unit;
    unit /= 60;
  }
  return total;
}

}  // namespace weft
