#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "formats/times/named_columns.hpp"
#include "formats/times/recorded_times.hpp"

namespace weft::formats {
namespace {

/// A spreadsheet in many languages saves 12.5 as 12,5.
std::string with_decimal_point(std::string_view text) {
  std::string number(text);
  const std::size_t comma = number.find(',');
  if (comma == std::string::npos) return number;
  const std::size_t digits =
      std::min(number.find_first_not_of("0123456789", comma + 1), number.size()) - comma - 1;
  if (digits == 3 && !number.starts_with("0,"))
    throw InputError(
        fmt::format("the comma in '{}' may mark thousands or decimals; write neither, or a point", text));
  number[comma] = '.';
  return number;
}

double parse_recorded_speed(std::string_view text) {
  const double speed = parse_number(with_decimal_point(text));
  if (speed < 1e-3 || speed > 1e3) throw InputError(fmt::format("'{}' is not from 0.001 to 1000", text));
  return speed;
}

}  // namespace

RecordedTimes parse_times_sheet(std::string_view text, const std::string& source) {
  constexpr std::string_view kAdvice =
      "weft learn reads sacct's output, a Nextflow trace, a Snakemake benchmark, WfFormat, or a CSV with the "
      "columns task and seconds";
  if (text.find('\0') != std::string_view::npos)
    throw FileError(source, 1, fmt::format("this is not text; {}", kAdvice));
  const std::vector<DelimitedRow> rows =
      rows_under({"task", "seconds", "cpu_seconds", "input_bytes", "memory", "speed"}, text, source);
  const NamedColumns columns(rows.front(), source);
  columns.require({"task"}, kAdvice);
  columns.require({"seconds"}, kAdvice);
  const auto time = [](std::string_view cell) { return parse_estimate(with_decimal_point(cell)); };
  const auto size = [](std::string_view cell) { return parse_size(with_decimal_point(cell)); };

  RecordedTimes recorded;
  for (const DelimitedRow& row : std::span(rows).subspan(1)) {
    const auto wall = columns.value(row, "seconds", time);
    if (!wall) {
      ++recorded.unfinished;
      continue;
    }
    recorded.times.push_back({.names = {std::string(columns.text(row, "task"))},
                              .wall = *wall,
                              .cpu = columns.value(row, "cpu_seconds", time),
                              .input_size = columns.value(row, "input_bytes", size),
                              .peak_memory = columns.value(row, "memory", size).value_or(Bytes{}),
                              .speed = columns.value(row, "speed", parse_recorded_speed)});
  }
  return recorded;
}

}  // namespace weft::formats
