#include "formats/platform/simgrid_units.hpp"

#include <charconv>
#include <map>

#include <fmt/core.h>

#include "weft/base/input_error.hpp"

namespace weft::simgrid {
namespace {

using Factors = std::map<std::string_view, double>;

struct Scale {
  Factors prefixes;
  Factors units;
  double least;
  double most;
  std::string_view example;
};

double parse_scaled(std::string_view text, const Scale& scale) {
  double amount = -1;
  std::string_view suffix(std::from_chars(text.begin(), text.end(), amount).ptr, text.end());
  if (suffix.starts_with(' ')) suffix.remove_prefix(1);
  double value = suffix.empty() ? amount : -1;
  for (const auto& [unit, factor] : scale.units) {
    if (!suffix.ends_with(unit)) continue;
    const auto prefix = scale.prefixes.find(suffix.substr(0, suffix.size() - unit.size()));
    if (prefix != scale.prefixes.end()) value = amount * prefix->second * factor;
  }
  if (value >= scale.least && value <= scale.most) return value;
  throw InputError(fmt::format("'{}' is not a quantity such as {}, or is out of range", text, scale.example));
}

}  // namespace

double parse_flops(std::string_view text) {
  static const Scale kScale{{{"", 1},
                             {"k", 1e3},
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
                             {"exa", 1e18}},
                            {{"f", 1}, {"flops", 1}},
                            1,
                            1e24,
                            "1Gf"};
  return parse_scaled(text, kScale);
}

Bandwidth parse_rate(std::string_view text) {
  static const Scale kScale{{{"", 1},
                             {"k", 1e3},
                             {"M", 1e6},
                             {"G", 1e9},
                             {"T", 1e12},
                             {"Ki", 0x1p10},
                             {"Mi", 0x1p20},
                             {"Gi", 0x1p30},
                             {"Ti", 0x1p40}},
                            {{"Bps", 1}, {"bps", 1. / 8}},
                            1e-3,
                            1e24,
                            "125MBps"};
  return {parse_scaled(text, kScale)};
}

Seconds parse_time(std::string_view text) {
  static const Scale kScale{{{"", 1}, {"m", 1e-3}, {"u", 1e-6}, {"n", 1e-9}, {"p", 1e-12}},
                            {{"s", 1}, {"m", 60}, {"h", 3600}},
                            0,
                            86'400,
                            "50us"};
  return Seconds(parse_scaled(text, kScale));
}

}  // namespace weft::simgrid
