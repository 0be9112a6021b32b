#include <algorithm>

#include <fmt/core.h>

#include "bench/corpus/data_heavy_pairs.hpp"
#include "bench/corpus/public_pairs.hpp"
#include "bench/planner/benchmarks.hpp"
#include "tests/oracle/plain_schedulers.hpp"
#include "weft/search/planner.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::bench {
namespace {

void measure_with_shared_links(const std::filesystem::path& corpus) {
  std::vector<double> to_heft;
  std::vector<double> to_one_node;
  for (const PublicPair& pair : read_data_heavy_pairs(corpus)) {
    const Costs costs(pair.workflow, pair.platform);
    const Seconds ours = predict(costs, {.search_time = Seconds(0.5)}).makespan;
    const auto fastest = std::ranges::max_element(pair.platform.nodes, {}, &Node::speed);
    const Platform alone = pair.platform.subset({static_cast<NodeId>(fastest - pair.platform.nodes.begin())});
    to_heft.push_back(ours / predict(costs, {"heft"}).makespan);
    to_one_node.push_back(ours / predict(Costs(pair.workflow, alone), {"heft"}).makespan);
  }
  fmt::print("quality, {} data-heavy pairs, real model: {:.4f} of HEFT (worst {:.4f})\n", to_heft.size(),
             geometric_mean(to_heft), std::ranges::max(to_heft));
  fmt::print("  {:.4f} of the fastest node alone (worst {:.4f})\n", geometric_mean(to_one_node),
             std::ranges::max(to_one_node));
}

void measure_classic_pairs(const std::filesystem::path& corpus) {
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

}  // namespace

void measure_quality(const std::filesystem::path& corpus) {
  measure_classic_pairs(corpus);
  measure_with_shared_links(corpus);
}

}  // namespace weft::bench
