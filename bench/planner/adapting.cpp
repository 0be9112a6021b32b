#include <algorithm>

#include <fmt/core.h>

#include "benchmarks.hpp"
#include "weft/corpus/public_pairs.hpp"
#include "weft/simulator/prediction.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::bench {
namespace {

void print_gains(const std::vector<PublicPair>& pairs, CostModel model) {
  constexpr std::uint64_t kSeeds = 5;
  std::vector<double> over_fifo;
  std::vector<double> over_fixed;
  std::vector<double> exact_to_fixed;
  for (const PublicPair& pair : pairs) {
    const Costs costs(pair.workflow, pair.platform, model);
    const Plan plan = predict(costs, {.evaluations = 300});
    const auto makespan = [&](Policy policy, const Conditions& conditions) {
      return simulate(costs, plan, {policy, conditions}).makespan;
    };
    exact_to_fixed.push_back(makespan(Policy::adaptive, {}) / makespan(Policy::fixed, {}));
    for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
      const Conditions noisy{.noise = 0.5, .seed = seed};
      const Seconds adaptive = makespan(Policy::adaptive, noisy);
      over_fifo.push_back(makespan(Policy::fifo, noisy) / adaptive);
      over_fixed.push_back(makespan(Policy::fixed, noisy) / adaptive);
    }
    if (getenv("V"))
      fmt::print("{} {} {} {}: exact {:.3f} fifo {:.3f} fixed {:.3f}\n", pair.workflow.name,
                 costs.task_count(), costs.node_count(), pair.platform.network.bandwidth.bytes_per_second,
                 exact_to_fixed.back(), geometric_mean({over_fifo.end() - 5, over_fifo.end()}),
                 geometric_mean({over_fixed.end() - 5, over_fixed.end()}));  // TMP
  }
  fmt::print(
      "adapting, {} pairs, {:7}: {:.3f} times as fast as fifo, {:.3f} as the fixed plan; with exact "
      "estimates {:.4f} of the fixed plan's time, at worst {:.4f}\n",
      pairs.size(), model == CostModel::real ? "real" : "classic", geometric_mean(over_fifo),
      geometric_mean(over_fixed), geometric_mean(exact_to_fixed), std::ranges::max(exact_to_fixed));
}

}  // namespace

void measure_adapting(const std::filesystem::path& corpus) {
  const std::vector<PublicPair> pairs = read_public_pairs(corpus);
  print_gains(pairs, CostModel::classic);
  print_gains(pairs, CostModel::real);
}

}  // namespace weft::bench
