// Repeats the study of MOFA, with weft's own search and NSGA-II beside it: pareto_bench [SEEDS]

#include <cstdio>
#include <ctime>
#include <map>

#include <fmt/core.h>

#include "bench/pareto/nsga2.hpp"
#include "planner/tradeoff/cloud_search_space.hpp"
#include "planner/tradeoff/rental_search.hpp"
#include "weft/formats/formats.hpp"

namespace weft::bench {
namespace {

constexpr std::uint64_t kEvaluations = 50'000;

struct Trial {
  std::vector<Score> front;
  Seconds time;
  /// Each plan that entered the front, and when.
  std::vector<std::pair<Seconds, Score>> finds;
};

Trial run_trial(double max_risk, const std::function<void(Front&)>& search) {
  Trial trial{};
  const auto elapsed = [start = std::clock()] {
    return Seconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  };
  Front front(max_risk, [&](const Score& score) { trial.finds.emplace_back(elapsed(), score); });
  search(front);
  trial.time = elapsed();
  trial.front = front.scores();
  return trial;
}

UnitSquare scaling_over(std::initializer_list<const Trial*> trials) {
  UnitSquare scaling;
  for (const Trial* trial : trials) {
    for (const Score& score : trial->front) scaling.include(score);
  }
  return scaling;
}

Seconds time_to_reach(const Trial& trial, double volume, const UnitSquare& scaling) {
  Front front(kNever.count());
  for (const auto& [time, score] : trial.finds) {
    front.offer(score, {});
    if (hypervolume(front.scores(), scaling) >= volume) return time;
  }
  return kNever;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void measure(const std::string& label, const Costs& costs, double floor, int seeds) {
  Rental rental(costs);
  CloudSearchSpace space(rental);
  const double max_risk = Objectives{.min_reliability = floor}.max_risk();
  std::map<int, std::vector<double>> columns;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Effort effort{kEvaluations, static_cast<std::uint64_t>(seed)};
    const Trial mofa = run_trial(max_risk, [&](Front& front) { search_by_fireflies(space, effort, front); });
    const Trial random = run_trial(max_risk, [&](Front& front) { search_at_random(space, effort, front); });
    const Trial nsga2 = run_trial(max_risk, [&](Front& front) { search_by_nsga2(space, effort, front); });
    const Trial ours = run_trial(max_risk, [&](Front& front) { search_rentals(rental, effort, front); });
    const UnitSquare study = scaling_over({&mofa, &random});
    const UnitSquare all = scaling_over({&mofa, &nsga2, &ours});
    int column = 0;
    for (const double share :
         {hypervolume(mofa.front, study), hypervolume(random.front, study),
          coverage(mofa.front, random.front), coverage(random.front, mofa.front),
          hypervolume(ours.front, all), hypervolume(mofa.front, all), hypervolume(nsga2.front, all),
          coverage(ours.front, mofa.front), coverage(ours.front, nsga2.front),
          time_to_reach(ours, hypervolume(mofa.front, all), all) / mofa.time, ours.time / mofa.time})
      columns[column++].push_back(100 * share);
  }
  fmt::print("{:20}", label);
  for (const auto& [column, values] : columns) fmt::print("{:9.2f}", median(values));
  fmt::print("\n");
  static_cast<void>(std::fflush(stdout));
}

void measure_all(const std::filesystem::path& corpus, int seeds) {
  fmt::print(
      "Medians of {} seeds at {} evaluations, in %. H is hypervolume, and A>B is how much of B's front A "
      "covers.\n"
      "'reach' is auto's time to MOFA's final hypervolume and 'time' its whole, in processor time over "
      "MOFA's.\n"
      "{:20}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}\n",
      seeds, kEvaluations, "", "H mofa", "H random", "mofa>rnd", "rnd>mofa", "H auto", "H mofa", "H nsga2",
      "auto>mofa", "auto>ns", "reach", "time");
  const Platform platform = read_platform(WEFT_CLOUDS);
  for (const std::string family : {"CyberShake", "Inspiral", "Montage", "Sipht"}) {
    for (const std::string& file : {"dax/" + family + "_100.xml", "pegasus-dag/" + family + "_1000.dag"}) {
      const Workflow workflow = read_workflow(corpus / file);
      measure(std::filesystem::path(file).stem(), Costs(workflow, platform, CostModel::classic), 0, seeds);
    }
  }
  const Workflow montage = read_workflow(corpus / "dax/Montage_100.xml");
  for (const double floor : {0.2, 0.4, 0.6, 0.8})
    measure(fmt::format("Montage_100 at {}", floor), Costs(montage, platform, CostModel::classic), floor,
            seeds);
}

}  // namespace
}  // namespace weft::bench

int main(int count, char** arguments) try {
  if (const auto corpus = weft::environment_variable("WEFT_CORPUS")) {
    weft::bench::measure_all(*corpus, count > 1 ? weft::parse_count(arguments[1], 1, 1000) : 31);
  } else {
    fmt::print("pareto: skipped, as WEFT_CORPUS is not set\n");
  }
  return 0;
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
