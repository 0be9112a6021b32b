#include "weft/formats/sweep.hpp"

#include <charconv>

#include <fmt/core.h>

#include "weft/formats/variables.hpp"
#include "weft/model/limits.hpp"
#include "weft/model/text.hpp"

namespace weft {
namespace {

struct Range {
  long long first = 0;
  long long last = 0;
  /// `008..012` keeps its zeros.
  std::size_t digits = 0;
};

std::optional<long long> whole_number(std::string_view text) {
  constexpr std::size_t kMostDigits = 18;
  long long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && text.size() <= kMostDigits ? std::optional(value)
                                                                                 : std::nullopt;
}

std::optional<Range> parse_range(std::string_view typed) {
  const std::size_t dots = typed.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  std::string_view low = typed.substr(0, dots);
  std::string_view high = typed.substr(dots + 2);
  if (low.ends_with(' ')) low.remove_suffix(1);
  if (high.starts_with(' ')) high.remove_prefix(1);
  const auto first = whole_number(low);
  const auto last = whole_number(high);
  if (!first || !last) return std::nullopt;
  return Range{*first, *last, low.starts_with('0') ? low.size() : 0};
}

std::vector<std::string> listed_values(const YamlValue& list) {
  std::vector<std::string> values;
  for (const YamlValue& item : list.items()) {
    if (!item.is_quoted() && parse_range(item.text())) {
      throw item.error(fmt::format(
          "'{}' in a list is ambiguous: drop the brackets for a range, or quote it for text", item.text()));
    }
    values.push_back(read_argument(item));
  }
  return values;
}

}  // namespace

Sweep::Axis Sweep::read_axis(const YamlEntry& entry) {
  const YamlValue& values = entry.value;
  Axis axis{.variable = read_variable_name(entry.key)};
  if (axis.variable == "table" || values.is_map()) {
    throw entry.key.error(
        "sweeps over tables and globs are not supported by this version of weft; list the values");
  }
  if (values.is_list()) {
    axis.listed = listed_values(values);
    axis.size = axis.listed.size();
    if (axis.size == 0) throw values.error(fmt::format("'{}' has no values", axis.variable));
    return axis;
  }
  const auto range = parse_range(values.text());
  if (!range) {
    throw values.error(
        fmt::format("'{}' is neither a list, as in [a, b], nor a range, as in 1..100", values.text()));
  }
  if (range->last < range->first) {
    throw values.error(fmt::format("the range '{}' is empty; put the smaller number first", values.text()));
  }
  axis.first = range->first;
  axis.digits = range->digits;
  axis.size = range->last - range->first + 1;
  return axis;
}

Sweep::Sweep(const YamlValue& foreach) {
  if (!foreach.is_map()) throw foreach.error("foreach: name a variable, as in {tile: [a, b]} or {i: 1..100}");
  for (const YamlEntry& entry : foreach.entries("variable")) {
    const Axis& axis = axes_.emplace_back(read_axis(entry));
    if (axis.size > limits::kTasks / size_) {
      throw entry.value.error(fmt::format("this sweep is past the limit of {} tasks", limits::kTasks));
    }
    size_ *= axis.size;
  }
}

bool Sweep::multiply_by(std::string variable, std::vector<std::string> values) {
  const std::size_t count = values.size();
  if (count > limits::kTasks / size_) return false;
  size_ *= count;
  axes_.push_back({.variable = std::move(variable), .listed = std::move(values), .size = count});
  return true;
}

Variables Sweep::member(std::size_t index) const {
  Variables variables(axes_.size());
  for (std::size_t position = axes_.size(); position-- > 0;) {
    const Axis& axis = axes_[position];
    const std::size_t offset = index % axis.size;
    index /= axis.size;
    variables[position] = {
        axis.variable, axis.listed.empty()
                           ? fmt::format("{:0{}}", axis.first + static_cast<long long>(offset), axis.digits)
                           : axis.listed[offset]};
  }
  return variables;
}

std::string member_name(std::string_view step, const Variables& variables) {
  std::string name(step);
  for (const auto& [variable, value] : variables) name.append(".").append(value);
  return one_line(std::move(name));
}

}  // namespace weft
