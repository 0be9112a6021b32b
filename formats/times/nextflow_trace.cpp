#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "formats/times/named_columns.hpp"
#include "formats/times/recorded_times.hpp"

namespace weft::formats {
namespace {

std::string without_spaces(std::string_view text) {
  std::string joined(text);
  std::erase(joined, ' ');
  return joined;
}

/// Reads `1m 3s`, or a raw trace's milliseconds.
Seconds parse_nextflow_time(std::string_view text) {
  const std::string joined = without_spaces(text);
  return parse_duration(joined.find_first_not_of("0123456789") == std::string::npos ? joined + "ms" : joined);
}

/// Nextflow's GB is binary.
Bytes parse_nextflow_size(std::string_view text) {
  std::string joined = without_spaces(text);
  if (joined.ends_with('B')) joined.pop_back();
  return parse_size(joined);
}

double parse_percentage(std::string_view text) { return parse_number(text.substr(0, text.find('%'))); }

}  // namespace

RecordedTimes parse_nextflow_trace(std::string_view text, const std::string& source) {
  constexpr std::string_view kAdvice = "a Nextflow trace needs the fields name and realtime";
  const std::vector<DelimitedRow> rows = rows_under({"name", "process", "status", "realtime"}, text, source);
  const NamedColumns columns(rows.front(), source);
  columns.require({"name", "process"}, kAdvice);
  columns.require({"realtime"}, kAdvice);

  RecordedTimes recorded;
  for (const DelimitedRow& row : std::span(rows).subspan(1)) {
    const std::string status = in_lower_case(columns.text(row, "status"));
    const auto wall = columns.value(row, "realtime", parse_nextflow_time);
    if (!wall || (columns.has("status") && status != "completed" && status != "cached")) {
      ++recorded.unfinished;
      continue;
    }
    // A name is like `PIPELINE:PROCESS (tag)`.
    const std::string_view name = columns.text(row, columns.has("process") ? "process" : "name");
    const std::string process(name.substr(0, name.find(" (")));
    const auto percentage = columns.value(row, "%cpu", parse_percentage);
    recorded.times.push_back(
        {.names = {process, process.substr(process.rfind(':') + 1)},
         .wall = *wall,
         .cpu = percentage ? std::optional(*wall * *percentage / 100) : std::nullopt,
         .peak_memory = columns.value(row, "peak_rss", parse_nextflow_size).value_or(Bytes{})});
  }
  return recorded;
}

}  // namespace weft::formats
