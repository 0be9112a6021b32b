#include "report/text/comparison.hpp"

#include <array>
#include <span>

#include <fmt/format.h>

#include "report/data/json_text.hpp"
#include "report/text/table.hpp"

namespace weft::report {
namespace {

using Result = Comparison::Result;

struct Measure {
  std::string_view key;
  std::string_view heading;
  std::optional<double> Result::* value;
};

constexpr auto kMeasures = std::to_array<Measure>({
    {"length_ratio", "LENGTH RATIO", &Result::length_ratio},
    {"speedup", "SPEED-UP", &Result::speedup},
    {"efficiency", "EFFICIENCY", &Result::efficiency},
    {"load_spread", "LOAD SPREAD", &Result::load_spread},
    {"scalability", "SCALABILITY", &Result::scalability},
    {"adaptability", "ADAPTABILITY", &Result::adaptability},
});

Json result_json(const Result& result) {
  Json fields{{"workflow", result.workflow},
              {"platform", result.platform},
              {"algorithm", result.algorithm},
              {"makespan", result.makespan.count()},
              {"lower_bound", result.lower_bound.count()},
              {"planning_seconds", result.planning.count()}};
  for (const Measure& measure : kMeasures) {
    const std::optional<double>& value = result.*measure.value;
    fields[std::string(measure.key)] = value ? Json(*value) : Json();
  }
  return fields;
}

std::string pair_text(std::span<const Result> results) {
  std::vector<Row> rows{{"ALGORITHM", "MAKESPAN", "PLANNING"}};
  for (const Measure& measure : kMeasures) rows.front().emplace_back(measure.heading);
  for (const Result& result : results) {
    Row& row = rows.emplace_back(Row{result.algorithm, to_text(result.makespan), to_text(result.planning)});
    for (const Measure& measure : kMeasures) {
      const std::optional<double>& value = result.*measure.value;
      row.push_back(value ? fmt::format("{:.3f}", *value) : "-");
    }
  }
  const Result& any = results.front();
  return fmt::format("{} on {}: lower bound {}\n{}\n", printable(any.workflow), printable(any.platform),
                     to_text(any.lower_bound), table(rows, "  "));
}

}  // namespace

std::string recommendation(const Comparison& comparison) {
  const Comparison::Standing& first = comparison.standings.front();
  if (comparison.standings.size() == 1)
    return fmt::format("use {}: it is the only one compared", first.algorithm);
  const Comparison::Standing& next = comparison.standings[1];
  const double lead = (next.geometric_mean / first.geometric_mean) - 1;
  if (lead < 0.001)
    return fmt::format("use {}: its plans are as short as any, and it plans soonest of those",
                       first.algorithm);
  return fmt::format("use {}: the plans of the next best, {}, are {:.1f}% longer on average", first.algorithm,
                     next.algorithm, 100 * lead);
}

std::string comparison_text(const Comparison& comparison) {
  const std::size_t algorithms = comparison.standings.size();
  std::string text;
  for (std::size_t first = 0; first < comparison.results.size(); first += algorithms) {
    text += pair_text(std::span(comparison.results).subspan(first, algorithms));
  }
  std::vector<Row> rows{{"ALGORITHM", "MEAN", "WORST", "BEST ON", "PLANNING"}};
  for (const Comparison::Standing& standing : comparison.standings) {
    rows.push_back({standing.algorithm, fmt::format("{:.3f}", standing.geometric_mean),
                    fmt::format("{:.3f}", standing.worst),
                    fmt::format("{} of {}", standing.wins, comparison.results.size() / algorithms),
                    to_text(standing.planning)});
  }
  return fmt::format("{}Makespans over the best of each table\n{}\n{}\n", text, table(rows, "  "),
                     recommendation(comparison));
}

std::string comparison_csv(const Comparison& comparison) {
  std::string text;
  for (const Result& result : comparison.results) {
    const Json fields = result_json(result);
    Row headings;
    Row cells;
    for (const auto& [key, value] : fields.items()) {
      headings.push_back(key);
      cells.push_back(value.is_number() ? dump(value)
                                        : csv_text(value.is_null() ? "" : value.get<std::string>()));
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(headings, ","));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::string comparison_json(const Comparison& comparison) {
  Json document{
      {"recommendation",
       {{"algorithm", comparison.standings.front().algorithm}, {"reason", recommendation(comparison)}}},
      {"caveats", comparison.caveats}};
  for (const Comparison::Standing& standing : comparison.standings) {
    document["standings"].push_back({{"algorithm", standing.algorithm},
                                     {"geometric_mean", standing.geometric_mean},
                                     {"worst", standing.worst},
                                     {"wins", standing.wins},
                                     {"planning_seconds", standing.planning.count()}});
  }
  for (const Result& result : comparison.results) document["results"].push_back(result_json(result));
  return dump(document) + "\n";
}

}  // namespace weft::report
