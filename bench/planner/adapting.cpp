#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "bench/corpus/public_pairs.hpp"
#include "bench/planner/benchmarks.hpp"
#include "weft/simulator/prediction.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::bench {
namespace {

/// HEFT's makespan if it knew the times that the tasks took in `run`. Each task must be a step of its own.
Seconds with_hindsight(const Costs& costs, const Simulation& run) {
  Workflow known = costs.workflow();
  for (const TaskId task : costs.tasks()) {
    const Slot& slot = run.schedule[task];
    known.steps[known.tasks[task].step].estimate.at_unit_speed =
        later(slot.end - slot.start - costs.launch_cost(), Seconds{0}) *
        costs.platform().nodes[slot.node].speed;
  }
  const Costs true_costs(known, costs.platform(), costs.model());
  return simulate(true_costs, make_plan(true_costs, {"heft"}), {Policy::fixed}).makespan;
}

void print_gains(const std::vector<PublicPair>& pairs, CostModel model) {
  constexpr int kDraws = 10;
  const std::array peers{"fifo", "its own plan, fixed", "HEFT's plan, fixed"};
  std::array<std::vector<double>, peers.size()> gains;
  std::vector<double> hindsight_gains;
  std::vector<double> exact_to_fixed;
  std::uint64_t seed = 0;
  for (const PublicPair& pair : pairs) {
    const Costs costs(pair.workflow, pair.platform, model);
    const Plan plan = predict(costs, {.evaluations = repeatable_evaluations(pair.workflow)});
    const Plan heft = make_plan(costs, {"heft"});
    exact_to_fixed.push_back(simulate(costs, plan).makespan /
                             simulate(costs, plan, {Policy::fixed}).makespan);
    for (int draw = 0; draw < kDraws; ++draw) {
      const Conditions noisy{.noise = 0.5, .seed = ++seed};
      const Simulation run = simulate(costs, plan, {Policy::adaptive, noisy});
      gains[0].push_back(simulate(costs, plan, {Policy::fifo, noisy}).makespan / run.makespan);
      gains[1].push_back(simulate(costs, plan, {Policy::fixed, noisy}).makespan / run.makespan);
      gains[2].push_back(simulate(costs, heft, {Policy::fixed, noisy}).makespan / run.makespan);
      hindsight_gains.push_back(run.makespan / with_hindsight(costs, run));
    }
  }
  fmt::print("adapting, {} pairs, {} model; with exact estimates at most {:.4f} of the fixed plan's time\n",
             pairs.size(), model == CostModel::real ? "real" : "classic", std::ranges::max(exact_to_fixed));
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    const double gain = geometric_mean(gains.at(peer));
    fmt::print("  {:.3f} times as fast as {}; HEFT told the true times {:.3f}\n", gain, peers.at(peer),
               gain * geometric_mean(hindsight_gains));
  }
}

}  // namespace

void measure_adapting(const std::filesystem::path& corpus) {
  const std::vector<PublicPair> pairs = read_public_pairs(corpus);
  print_gains(pairs, CostModel::classic);
  print_gains(pairs, CostModel::real);
}

}  // namespace weft::bench
