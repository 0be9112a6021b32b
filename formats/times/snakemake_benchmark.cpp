#include <algorithm>
#include <functional>
#include <span>

#include "base/text.hpp"
#include "formats/times/named_columns.hpp"
#include "formats/times/recorded_times.hpp"

namespace weft::formats {
namespace {

/// The file does not name its rule, but its path nearly always does: as a folder, or among the words of the
/// file's own name. Longer runs of words come first, so that `sort_bam` wins over `sort`.
std::vector<std::string> names_in_path(const std::string& path) {
  constexpr std::size_t kMostFolders = 3;
  constexpr std::string_view kBetweenWords = "._-";
  const std::vector<std::string> parts = split(path, '/');
  const std::string& file = parts.back();
  std::vector<std::string> words;
  for (std::size_t start = 0; start < file.size(); ++start) {
    if (start > 0 && kBetweenWords.find(file[start - 1]) == std::string_view::npos) continue;
    for (std::size_t end = start + 1; end <= file.size(); ++end) {
      if (end == file.size() || kBetweenWords.find(file[end]) != std::string_view::npos)
        words.push_back(file.substr(start, end - start));
    }
  }
  std::ranges::stable_sort(words, std::greater(), &std::string::size);
  std::vector<std::string> names{path};
  if (parts.size() > 1) names.push_back(parts[parts.size() - 2]);
  names.insert(names.end(), words.begin(), words.end());
  for (std::size_t up = 2; up <= kMostFolders && up < parts.size(); ++up)
    names.push_back(parts[parts.size() - 1 - up]);
  return names;
}

}  // namespace

RecordedTimes parse_snakemake_benchmark(std::string_view text, const std::string& source) {
  const std::vector<DelimitedRow> rows = rows_under({"s", "max_rss", "cpu_time"}, text, source);
  const NamedColumns columns(rows.front(), source);
  columns.require({"s"}, "a Snakemake benchmark has its seconds there");
  if (source == "-")
    columns.require({"rule_name"}, "give the file's path, from which weft can tell the rule");

  RecordedTimes recorded;
  for (const DelimitedRow& row : std::span(rows).subspan(1)) {
    const auto wall = columns.value(row, "s", parse_estimate);
    if (!wall) {
      ++recorded.unfinished;
      continue;
    }
    const std::string rule(columns.text(row, "rule_name"));
    // A task that ends before Snakemake's first sample has zero.
    const auto cpu = columns.value(row, "cpu_time", parse_estimate);
    recorded.times.push_back({.names = rule.empty() ? names_in_path(source) : std::vector{rule},
                              .wall = *wall,
                              .cpu = cpu == Seconds{0} ? std::nullopt : cpu,
                              .peak_memory = columns.value(row, "max_rss", parse_memory).value_or(Bytes{})});
  }
  return recorded;
}

}  // namespace weft::formats
