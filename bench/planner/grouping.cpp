#include <algorithm>

#include <fmt/core.h>

#include "bench/corpus/data_heavy_pairs.hpp"
#include "bench/planner/benchmarks.hpp"
#include "tests/oracle/layered_graph.hpp"
#include "weft/formats/formats.hpp"
#include "weft/search/planner.hpp"

namespace weft::bench {
namespace {

std::vector<PublicPair> layered_pairs(double transfer_ratio) {
  std::vector<PublicPair> pairs;
  for (const int tasks : {40, 100, 200, 400, 800}) {
    for (const int nodes : {4, 8, 16}) {
      for (int draw = 0; draw < 4; ++draw) {
        const plain::LayeredGraph graph{.tasks = tasks,
                                        .width = static_cast<int>(std::sqrt(tasks)),
                                        .nodes = nodes,
                                        .variation = 0.6,
                                        .transfer_ratio = transfer_ratio,
                                        .seed = static_cast<std::uint32_t>(pairs.size() + 1)};
        pairs.push_back({parse_workflow(graph.workflow_yaml(), "layered", "/"),
                         parse_platform(graph.platform_yaml(), "nodes")});
      }
    }
  }
  return pairs;
}

void compare_with_peft(std::string_view label, const std::vector<PublicPair>& pairs) {
  fmt::print("grouping, {} {}:", pairs.size(), label);
  for (const char* algorithm : {"peftc", "copeft"}) {
    std::vector<double> ratios;
    for (const PublicPair& pair : pairs) {
      const Costs costs(pair.workflow, pair.platform, CostModel::classic);
      ratios.push_back(make_plan(costs, {algorithm}).makespan / make_plan(costs, {"peft"}).makespan);
    }
    std::ranges::sort(ratios);
    fmt::print(" {} {:.3f} of PEFT (median {:.3f}, worst {:.2f});", algorithm, geometric_mean(ratios),
               ratios[ratios.size() / 2], ratios.back());
  }
  fmt::print("\n");
}

}  // namespace

void measure_grouping(const std::filesystem::path& corpus) {
  compare_with_peft("data-heavy pairs", read_data_heavy_pairs(corpus));
  compare_with_peft("classic pairs", read_public_pairs(corpus));
  compare_with_peft("layered graphs with transfers as long as tasks", layered_pairs(1));
  compare_with_peft("layered graphs with transfers five times as long", layered_pairs(5));
}

}  // namespace weft::bench
