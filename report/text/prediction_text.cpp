#include "report/text/prediction_text.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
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

std::vector<Replan> fold_replans(std::span<const Replan> replans) {
  struct Alike {
    Seconds first{0};
    std::size_t count = 0;
    std::size_t moved = 0;
    const Replan* last = nullptr;
  };
  std::map<std::vector<std::string>, Alike> by_words;
  for (const Replan& replan : replans) {
    std::vector<std::string> words = split(replan.reason, ' ');
    // The first word may be a task's name, which may begin with a digit.
    for (std::size_t word = 1; word < words.size(); ++word) {
      if (std::isdigit(static_cast<unsigned char>(words[word][0])) != 0) words[word].clear();
    }
    Alike& alike = by_words.try_emplace(std::move(words), Alike{replan.time}).first->second;
    alike = {alike.first, alike.count + 1, alike.moved + replan.moved, &replan};
  }
  std::vector<Alike> groups;
  groups.reserve(by_words.size());
  for (const auto& [words, alike] : by_words) groups.push_back(alike);
  std::ranges::sort(groups, {}, &Alike::last);
  std::vector<Replan> folded;
  folded.reserve(groups.size());
  for (const Alike& alike : groups) {
    Replan& replan = folded.emplace_back(*alike.last);
    replan.moved = alike.moved;
    if (alike.count > 1)
      replan.reason += fmt::format(" ({} times since {})", alike.count, to_text(alike.first));
  }
  return folded;
}

std::string replan_table(std::span<const Replan> every, bool all) {
  constexpr std::size_t kAtEachEnd = 6;
  if (every.empty()) return {};
  const std::vector<Replan> replans =
      all ? std::vector<Replan>(every.begin(), every.end()) : fold_replans(every);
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
