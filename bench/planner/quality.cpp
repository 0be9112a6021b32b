#include <algorithm>

#include <fmt/core.h>

#include "bench/corpus/public_pairs.hpp"
#include "bench/planner/benchmarks.hpp"
#include "tests/oracle/plain_schedulers.hpp"
#include "weft/search/planner.hpp"

namespace weft::bench {

void measure_quality(const std::filesystem::path& corpus) {
  std::vector<double> to_heft;
  std::vector<double> known_to_heft;
  std::vector<double> to_known;
  for (const auto& [workflow, platform, best_known] : read_public_pairs(corpus)) {
    const Costs costs(workflow, platform, CostModel::classic);
    const plain::Problem problem(costs);
    const double heft = plain::heft(problem).makespan();
    const double ours = make_plan(costs, {.search_time = Seconds(0.5)}).makespan.count();
    to_heft.push_back(ours / heft);
    known_to_heft.push_back(best_known / heft);
    to_known.push_back(ours / best_known);
  }
  fmt::print("quality, {} pairs at 500 ms: {:.4f} of HEFT (worst {:.4f}); best known {:.4f}\n",
             to_heft.size(), geometric_mean(to_heft), std::ranges::max(to_heft),
             geometric_mean(known_to_heft));
  fmt::print("  against the best known: {} shorter and {} longer by over 0.1 %\n",
             std::ranges::count_if(to_known, [](double ratio) { return ratio < 0.999; }),
             std::ranges::count_if(to_known, [](double ratio) { return ratio > 1.001; }));
}

}  // namespace weft::bench
