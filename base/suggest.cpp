#include "base/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace weft {
namespace {

/// Counts the edits that turn one word into the other. Case is ignored, and swapping two neighbours is one
/// edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::size_t> two_back(b.size() + 1);
  std::vector<std::size_t> back(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(back);
    back.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({back[j] + 1, row[j - 1] + 1, back[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t kLongestWord = 200;
  if (typed.size() > kLongestWord) return {};
  std::size_t least = 2 + (typed.size() / 4);
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({typed.size(), candidate.size()});
    // Dropping a final y lets "retry" abbreviate "retries".
    const std::string_view stem =
        typed.size() > 4 && typed.ends_with('y') ? typed.substr(0, typed.size() - 1) : typed;
    const bool abbreviates = shorter >= 3 && (candidate.starts_with(stem) || typed.starts_with(candidate));
    if (!abbreviates && longer - shorter >= least) continue;
    if (abbreviates && nearest.empty()) nearest = candidate;
    if (const std::size_t distance = edit_distance(typed, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string() : fmt::format("; did you mean '{}'?", nearest);
}

std::string suggestion_or_choices(std::string_view typed, const std::vector<std::string_view>& candidates) {
  const std::string near = suggestion(typed, candidates);
  return near.empty() ? fmt::format("; choose from {}", fmt::join(candidates, ", ")) : near;
}

}  // namespace weft
