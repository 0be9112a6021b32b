#include "formats/platform/simgrid_units.hpp"

#include <array>

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats::simgrid {
namespace {

constexpr auto kFlopsUnits = std::to_array<Unit>({{"f", 1}, {"flops", 1}});
constexpr auto kFlopsPrefixes = std::to_array<Unit>({{"k", 1e3},
                                                     {"M", 1e6},
                                                     {"G", 1e9},
                                                     {"T", 1e12},
                                                     {"P", 1e15},
                                                     {"E", 1e18},
                                                     {"kilo", 1e3},
                                                     {"mega", 1e6},
                                                     {"giga", 1e9},
                                                     {"tera", 1e12},
                                                     {"peta", 1e15},
                                                     {"exa", 1e18}});

constexpr auto kRateUnits = std::to_array<Unit>({{"Bps", 1}, {"bps", 1. / 8}});
constexpr auto kRatePrefixes = std::to_array<Unit>({{"k", 1e3},
                                                    {"M", 1e6},
                                                    {"G", 1e9},
                                                    {"T", 1e12},
                                                    {"Ki", 0x1p10},
                                                    {"Mi", 0x1p20},
                                                    {"Gi", 0x1p30},
                                                    {"Ti", 0x1p40}});

constexpr auto kTimeUnits = std::to_array<Unit>({{"s", 1}, {"m", kSecondsPerMinute}, {"h", kSecondsPerHour}});
constexpr auto kTimePrefixes = std::to_array<Unit>({{"m", 1e-3}, {"u", 1e-6}, {"n", 1e-9}, {"p", 1e-12}});

double parse_within(std::string_view text, const UnitTable& table, double least, double most,
                    std::string_view example) {
  const auto value = to_quantity(text, table);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("'{}' is not a quantity such as {}, or is out of range", text, example));
}

}  // namespace

double parse_flops(std::string_view text) {
  return parse_within(text, {kFlopsUnits, kFlopsPrefixes, 1}, 1, 1e24, "1Gf");
}

Bandwidth parse_rate(std::string_view text) {
  return {parse_within(text, {kRateUnits, kRatePrefixes, 1}, 1e-3, 1e24, "125MBps")};
}

Seconds parse_time(std::string_view text) {
  return Seconds(parse_within(text, {kTimeUnits, kTimePrefixes, 1}, 0, kSecondsPerDay, "50us"));
}

}  // namespace weft::formats::simgrid
