#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "formats/times/named_columns.hpp"
#include "formats/times/recorded_times.hpp"

namespace weft::formats {
namespace {

/// sacct quotes nothing.
std::vector<std::string> cells_between_bars(std::string_view line) {
  std::vector<std::string> cells(1);
  for (const char letter : line) letter == '|' ? void(cells.emplace_back()) : cells.back().push_back(letter);
  return cells;
}

/// Each run of dashes marks a column.
std::vector<std::string> cells_over(std::string_view dashes, std::string_view line) {
  std::vector<std::string> cells;
  for (std::size_t start = dashes.find('-'); start < line.size();) {
    const std::size_t end = std::min(dashes.find_first_not_of('-', start), dashes.size());
    cells.emplace_back(line.substr(start, end - start));
    start = dashes.find('-', end);
  }
  return cells;
}

bool is_sacct_header(std::string_view line) {
  const std::string lower = in_lower_case(line);
  return lower.find("jobid") != std::string::npos || lower.find("jobname") != std::string::npos;
}

std::vector<DelimitedRow> sacct_rows(std::string_view text, const std::string& source) {
  std::vector<std::pair<int, std::string_view>> lines;
  int number = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    ++number;
    if (const std::string_view line = text.substr(start, end - start);
        lines.empty() ? is_sacct_header(line) : !trimmed(line).empty())
      lines.emplace_back(number, line);
    start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  const std::string_view dashes =
      lines.size() > 1 && lines[1].second.starts_with("--") ? lines[1].second : "";
  // The user may have chosen a delimiter, or saved the table from a spreadsheet.
  if (!lines.empty() && dashes.empty() &&
      (lines.front().second.find('|') == std::string_view::npos || lines.front().second.starts_with('"')))
    return rows_under({"JobID", "JobName", "State", "Elapsed"}, text, source);
  std::vector<DelimitedRow> rows;
  for (const auto& [place, line] : lines) {
    if (line != dashes)
      rows.push_back({place, dashes.empty() ? cells_between_bars(line) : cells_over(dashes, line)});
  }
  return rows;
}

/// Cells beyond those of the header come from bars in the job's name.
void join_split_names(std::vector<DelimitedRow>& rows) {
  const std::vector<std::string> header = rows.front().cells;
  const auto name = std::ranges::find(header, "JobName") - header.begin();
  for (DelimitedRow& row : rows) {
    while (row.cells.size() > header.size() && name < std::ssize(header)) {
      row.cells[name].append("|").append(row.cells[name + 1]);
      row.cells.erase(row.cells.begin() + name + 1);
    }
  }
}

/// Reads `[days-][hours:]minutes:seconds`.
Seconds parse_sacct_time(std::string_view text) {
  return parse_duration(std::ranges::count(text, ':') == 1 ? "0:" + std::string(text) : std::string(text));
}

std::optional<RecordedTime> completed_job_in(const DelimitedRow& row, const NamedColumns& columns) {
  if (columns.has("State") && in_lower_case(columns.text(row, "State")) != "completed") return std::nullopt;
  const auto wall = columns.has("Elapsed") ? columns.value(row, "Elapsed", parse_sacct_time)
                                           : columns.value(row, "ElapsedRaw", parse_estimate);
  if (!wall) return std::nullopt;
  // Slurm counts whole seconds, and no processor time unless the site gathers it.
  const auto cpu = columns.value(row, "TotalCPU", parse_sacct_time);
  return RecordedTime{.names = {std::string(columns.text(row, "JobName"))},
                      .wall = later(*wall, Seconds{0.5}),
                      .cpu = cpu == Seconds{0} ? std::nullopt : cpu,
                      .node = std::string(columns.text(row, "NodeList")),
                      .folder = std::string(columns.text(row, "WorkDir"))};
}

}  // namespace

RecordedTimes parse_sacct_output(std::string_view text, const std::string& source) {
  constexpr std::string_view kAdvice =
      "run sacct --parsable2 --format JobID,JobName,State,Elapsed,TotalCPU,MaxRSS,NodeList";
  std::vector<DelimitedRow> rows = sacct_rows(text, source);
  if (rows.empty()) return {};
  join_split_names(rows);
  const NamedColumns columns(rows.front(), source);
  columns.require({"JobName"}, kAdvice);
  columns.require({"Elapsed", "ElapsedRaw"}, kAdvice);

  RecordedTimes recorded;
  // A job's steps follow it.
  bool is_job_taken = false;
  for (const DelimitedRow& row : std::span(rows).subspan(1)) {
    const std::string name(columns.text(row, "JobName"));
    if (name == "JobName") continue;
    const std::string_view id = columns.text(row, columns.has("JobID") ? "JobID" : "JobIDRaw");
    const bool is_step =
        id.empty() ? name == "batch" || name == "extern" : id.find('.') != std::string_view::npos;
    if (!is_step) {
      std::optional<RecordedTime> job = completed_job_in(row, columns);
      is_job_taken = job.has_value();
      job ? recorded.times.push_back(std::move(*job)) : void(++recorded.unfinished);
    }
    if (!is_job_taken) continue;
    Bytes& peak = recorded.times.back().peak_memory;
    peak = std::max(peak, columns.value(row, "MaxRSS", parse_size).value_or(Bytes{}));
  }
  return recorded;
}

}  // namespace weft::formats
