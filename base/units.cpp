#include "weft/base/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

constexpr auto kTimeUnits = std::to_array<Unit>({{"ns", 1e-9},
                                                 {"us", 1e-6},
                                                 {"µs", 1e-6},
                                                 {"μs", 1e-6},
                                                 {"ms", 1e-3},
                                                 {"s", 1},
                                                 {"sec", 1},
                                                 {"second", 1},
                                                 {"seconds", 1},
                                                 {"m", kSecondsPerMinute},
                                                 {"min", kSecondsPerMinute},
                                                 {"minute", kSecondsPerMinute},
                                                 {"minutes", kSecondsPerMinute},
                                                 {"h", kSecondsPerHour},
                                                 {"hour", kSecondsPerHour},
                                                 {"hours", kSecondsPerHour},
                                                 {"d", kSecondsPerDay},
                                                 {"day", kSecondsPerDay},
                                                 {"days", kSecondsPerDay}});

// `Mb` and `gb` are left out, because they may mean bits.
constexpr auto kSizeUnits = std::to_array<Unit>({{"B", 1},
                                                 {"kB", 1e3},
                                                 {"KB", 1e3},
                                                 {"MB", 1e6},
                                                 {"GB", 1e9},
                                                 {"TB", 1e12},
                                                 {"KiB", 0x1p10},
                                                 {"MiB", 0x1p20},
                                                 {"GiB", 0x1p30},
                                                 {"TiB", 0x1p40},
                                                 {"K", 0x1p10},
                                                 {"M", 0x1p20},
                                                 {"G", 0x1p30},
                                                 {"T", 0x1p40},
                                                 {"k", 0x1p10},
                                                 {"m", 0x1p20},
                                                 {"g", 0x1p30},
                                                 {"t", 0x1p40}});

constexpr auto kRateUnits = std::to_array<Unit>({{"B/s", 1},
                                                 {"kB/s", 1e3},
                                                 {"KB/s", 1e3},
                                                 {"MB/s", 1e6},
                                                 {"GB/s", 1e9},
                                                 {"TB/s", 1e12},
                                                 {"KiB/s", 0x1p10},
                                                 {"MiB/s", 0x1p20},
                                                 {"GiB/s", 0x1p30},
                                                 {"bit/s", 1. / 8},
                                                 {"kbit/s", 1e3 / 8},
                                                 {"Mbit/s", 1e6 / 8},
                                                 {"Gbit/s", 1e9 / 8},
                                                 {"Tbit/s", 1e12 / 8},
                                                 {"Mbps", 1e6 / 8},
                                                 {"Gbps", 1e9 / 8}});

std::optional<double> sum_of_times(std::string_view text) {
  double total = 0;
  while (const auto part = take_quantity(text, {kTimeUnits})) {
    total += *part;
    if (text.empty()) return total;
  }
  return std::nullopt;
}

/// Reads `[days-]hours:minutes:seconds`.
std::optional<double> clock_time(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::string_view clock = text.substr(dash + 1);
  const std::vector<std::string> fields = split(clock, ':');
  if (fields.size() != 3 || std::ranges::count(clock, ':') != 2) return std::nullopt;
  return to_clock_seconds(dash == std::string_view::npos ? "0" : text.substr(0, dash), fields,
                          ClockField::hours);
}

Seconds checked_time(std::optional<double> seconds, std::string_view text) {
  if (!seconds) {
    throw InputError(
        fmt::format("'{}' is not a duration; write it like 250ms, 1.5s, 1h30m or 01:30:00", text));
  }
  if (*seconds > limits::kLongestSeconds)
    throw InputError(fmt::format("'{}' is longer than the limit of ten years", text));
  return Seconds(*seconds);
}

Bytes size_with_bare_unit(std::string_view text, double bare_unit) {
  const auto bytes = to_quantity(text, {.units = kSizeUnits, .bare = bare_unit});
  if (!bytes) throw InputError(fmt::format("'{}' is not a size; write it like 500kB, 4MB, 2GiB or 2G", text));
  if (*bytes > limits::kLargestSize)
    throw InputError(fmt::format("'{}' is larger than the limit of 100 PB", text));
  return {std::llround(*bytes)};
}

/// Writes three digits, in the largest unit that leaves a number of at least 1.
std::string scaled(double value, std::span<const Unit> ascending) {
  Unit unit = ascending.front();
  for (const Unit& larger : ascending) {
    // A value that would round up to the larger unit is written in it.
    if (value >= larger.factor * 0.9995) unit = larger;
  }
  const double amount =
      value < unit.factor && unit.factor > ascending.front().factor ? 1 : value / unit.factor;
  return amount < 100 ? fmt::format("{:.3g}{}", amount, unit.name)
                      : fmt::format("{:.0f}{}", amount, unit.name);
}

}  // namespace

Seconds parse_duration(std::string_view text) {
  if (to_number(text)) {
    throw InputError(fmt::format("'{0}' is ambiguous: write {0}s for seconds or {0}m for minutes", text));
  }
  if (std::ranges::count(text, ':') == 1) {
    throw InputError(
        fmt::format("'{}' is ambiguous: write hours:minutes:seconds, or units as in 1h30m", text));
  }
  return checked_time(text.find(':') == std::string_view::npos ? sum_of_times(text) : clock_time(text), text);
}

Seconds parse_estimate(std::string_view text) {
  const auto seconds = to_number(text);
  return seconds ? checked_time(seconds, text) : parse_duration(text);
}

Bytes parse_size(std::string_view text) { return size_with_bare_unit(text, 1); }

Bytes parse_memory(std::string_view text) { return size_with_bare_unit(text, 0x1p20); }

Bandwidth parse_bandwidth(std::string_view text) {
  const auto rate = to_quantity(text, {kRateUnits});
  if (!rate || *rate < 1e-3 || !std::isfinite(*rate)) {
    throw InputError(fmt::format("'{}' is not a rate above zero; write it like 125MB/s or 10Gbit/s", text));
  }
  return {*rate};
}

double parse_number(std::string_view text) {
  const auto value = to_number(text);
  if (!value) throw InputError(fmt::format("'{}' is not a number such as 2 or 0.5", text));
  return *value;
}

int parse_count(std::string_view text, int least, int most) {
  const auto value = to_number(text);
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    throw InputError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
  }
  return static_cast<int>(*value);
}

std::string to_text(Seconds time) {
  constexpr auto kShortUnits = std::to_array<Unit>({{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}});
  if (time.count() < 1e-9) return "0s";
  if (time.count() < 2 * kSecondsPerMinute) return scaled(time.count(), kShortUnits);
  const long long whole = std::llround(time.count());
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string to_text(Bytes size) {
  constexpr auto kUnits =
      std::to_array<Unit>({{"B", 1}, {"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}});
  return scaled(static_cast<double>(size.count), kUnits);
}

std::string to_text(Bandwidth rate) {
  constexpr auto kUnits = std::to_array<Unit>({{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}});
  return scaled(rate.bytes_per_second, kUnits);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace weft
