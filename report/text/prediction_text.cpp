#include "report/text/prediction_text.hpp"

#include <fmt/core.h>

#include "report/text/table.hpp"

namespace weft::report {

std::string range_text(const std::optional<MakespanRange>& range, const std::string& basis) {
  if (!range) return {};
  return fmt::format("likely {} to {}, from {}", to_text(range->low), to_text(range->high), basis);
}

std::string time_with_error(Seconds actual, Seconds predicted) {
  if (predicted.count() <= 0) return to_text(actual);
  return fmt::format("{} ({:+.1f}%)", to_text(actual), ((actual / predicted) - 1) * 100);
}

std::string replan_table(std::span<const Replan> replans, bool all) {
  constexpr std::size_t kAtEachEnd = 6;
  if (replans.empty()) return {};
  std::vector<Row> rows{{"REPLAN AT", "MOVED", "FORECAST", "REASON"}};
  for (const Replan& replan : replans)
    rows.push_back({to_text(replan.time), counted(replan.moved, "task"), to_text(replan.forecast),
                    printable(replan.reason)});
  if (!all && replans.size() > (2 * kAtEachEnd) + 1) {
    rows[kAtEachEnd + 1] = {"...", "", "",
                            fmt::format("{} more, which --json lists", replans.size() - (2 * kAtEachEnd))};
    rows.erase(rows.begin() + kAtEachEnd + 2, rows.end() - kAtEachEnd);
  }
  return table(rows) + "\n";
}

}  // namespace weft::report
