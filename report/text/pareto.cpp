#include "report/text/pareto.hpp"

#include <fmt/core.h>

#include "report/html/page_frame.hpp"
#include "report/text/cost_text.hpp"
#include "weft/tradeoff/front.hpp"

namespace weft::report {
namespace {

constexpr std::size_t kMostPlansShown = 20;

std::vector<Row> rows_of(const Pareto& pareto, std::size_t most) {
  const std::vector<Score>& front = pareto.trade_off.front;
  const std::size_t knee = knee_of(front);
  std::vector<Row> rows{{"PLAN", "MAKESPAN", "COST", "RELIABILITY", "ON"}};
  for (const std::size_t place : spread_over(front, most)) {
    rows.push_back({fmt::format("{}{}", place + 1, place == knee ? " (knee)" : ""),
                    to_text(front[place].makespan), cost_text(front[place].cost),
                    reliability_text(front[place].reliability()),
                    machines_text(*pareto.costs, pareto.trade_off.plan(place))});
  }
  return rows;
}

Json document_of(const Pareto& pareto) {
  const std::size_t knee = knee_of(pareto.trade_off.front);
  Json front = Json::array();
  for (const Score& score : pareto.trade_off.front) {
    front.push_back({{"plan", front.size() + 1},
                     {"makespan", score.makespan.count()},
                     {"cost", score.cost},
                     {"reliability", score.reliability()},
                     {"knee", front.size() == knee}});
  }
  return {{"name", pareto.costs->workflow().name},
          {"platform", pareto.platform},
          {"algorithm", pareto.algorithm},
          {"caveats", pareto.caveats},
          {"front", std::move(front)}};
}

}  // namespace

std::string pareto_text(const Pareto& pareto, bool all) {
  const std::size_t count = pareto.trade_off.front.size();
  const std::vector<Row> rows = rows_of(pareto, all ? count : kMostPlansShown);
  return fmt::format("{}\n{}: {} on {} that no other beats in both time and cost, by {}{}\n", table(rows),
                     pareto.costs->workflow().name, counted(count, "plan"), pareto.platform, pareto.algorithm,
                     rows.size() > count ? "" : "; --all lists them");
}

std::string pareto_json(const Pareto& pareto) { return dump(document_of(pareto)) + "\n"; }

std::string pareto_page(const Pareto& pareto) {
  Json data;
  data["pareto"] = document_of(pareto);
  data["pareto"]["rows"] = rows_of(pareto, kMostPlansShown);
  return page_around(data);
}

}  // namespace weft::report
