#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/os/process.hpp"
#include "bench/corpus/public_pairs.hpp"
#include "bench/simgrid/replay.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/prediction.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::bench {
namespace {

/// By how many percent weft's makespan, and its scheduler's, which shares no links, differ from SimGrid's.
void print_differences(const PublicPair& pair) {
  const Costs costs(pair.workflow, pair.platform, CostModel::real);
  const Plan plan = make_plan(costs, {"heft"});
  const Simulation run = simulate(costs, plan, {.policy = Policy::fixed, .lists_transfers = true});
  const Seconds theirs = replay_in_simgrid(costs, run);
  fmt::print("{} {}\n", std::abs((run.makespan / theirs) - 1) * 100,
             std::abs((plan.makespan / theirs) - 1) * 100);
}

void compare_all(std::size_t count) {
  std::vector<double> simulated;
  std::vector<double> unshared;
  for (std::size_t pair = 0; pair < count; ++pair) {
    const os::Captured result = os::capture({os::this_program(), std::to_string(pair)});
    if (result.code != 0) throw std::runtime_error(result.errors);
    std::size_t used = 0;
    simulated.push_back(std::stod(result.output, &used));
    unshared.push_back(std::stod(result.output.substr(used)));
  }
  for (auto [label, percents] :
       {std::pair("weft's simulator", simulated), {"without shared links", unshared}}) {
    std::ranges::sort(percents);
    fmt::print("simgrid, {} pairs, {}: {:.3f} % off in the median, {:.3f} % at worst\n", count, label,
               percents[count / 2], percents.back());
  }
}

}  // namespace
}  // namespace weft::bench

int main(int count, char** arguments) try {
  const auto corpus = weft::environment_variable("WEFT_CORPUS");
  if (!corpus) {
    fmt::print("simgrid: skipped, as WEFT_CORPUS is not set\n");
    return 0;
  }
  const auto pairs = weft::bench::read_public_pairs(*corpus);
  if (count == 2) {
    weft::bench::print_differences(pairs.at(std::stoul(arguments[1])));
  } else {
    weft::bench::compare_all(pairs.size());
  }
  return 0;
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
