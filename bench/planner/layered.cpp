#include <fmt/core.h>

#include "bench/planner/benchmarks.hpp"
#include "bench/planner/plain_annealing.hpp"
#include "tests/oracle/layered_graph.hpp"
#include "tests/oracle/plain_schedulers.hpp"
#include "weft/formats/formats.hpp"
#include "weft/search/planner.hpp"

namespace weft::bench {

void measure_layered() {
  std::vector<double> ours;
  std::vector<double> peer;
  std::uint32_t seed = 0;
  for (const int tasks : {40, 100, 200, 400, 800}) {
    const std::size_t first = ours.size();
    for (const double transfer_ratio : {0.2, 1.0, 5.0}) {
      for (const int nodes : {4, 8, 16}) {
        const plain::LayeredGraph graph{.tasks = tasks,
                                        .width = static_cast<int>(std::sqrt(tasks)),
                                        .nodes = nodes,
                                        .variation = 0.6,
                                        .transfer_ratio = transfer_ratio,
                                        .seed = ++seed};
        const Workflow workflow = parse_workflow(graph.workflow_yaml(), "layered", "/");
        const Platform platform = parse_platform(graph.platform_yaml(), "nodes");
        const Costs costs(workflow, platform, CostModel::classic);
        const plain::Problem problem(costs);
        const double heft = plain::heft(problem).makespan();
        ours.push_back(make_plan(costs, {.search_time = Seconds(1)}).makespan.count() / heft);
        peer.push_back(anneal_plainly(problem, Seconds(6)) / heft);
      }
    }
    const auto of_this_size = [&](const std::vector<double>& all) {
      return geometric_mean({all.begin() + static_cast<std::ptrdiff_t>(first), all.end()});
    };
    fmt::print("layered, {:3} tasks: auto in 1 s {:.3f} of HEFT, plain annealing in 6 s {:.3f}\n", tasks,
               of_this_size(ours), of_this_size(peer));
  }
  fmt::print("layered, all {}:    auto in 1 s {:.3f} of HEFT, plain annealing in 6 s {:.3f}\n", ours.size(),
             geometric_mean(ours), geometric_mean(peer));
}

}  // namespace weft::bench
