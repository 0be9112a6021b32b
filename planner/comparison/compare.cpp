#include "weft/comparison/compare.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "planner/comparison/doubling.hpp"
#include "planner/comparison/measures.hpp"
#include "planner/schedulers/catalogue.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft {
namespace {

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

std::vector<std::string> algorithms_for(const ComparisonRequest& request, std::vector<std::string>& caveats) {
  constexpr Seconds kTooSlow{20};
  std::vector<std::string> names;
  for (const std::string& name : request.algorithms) add_once(names, name);
  if (!names.empty()) return names;
  for (const std::string_view name : algorithm_names()) names.emplace_back(name);
  for (const Workflow& workflow : request.workflows) {
    for (const NamedPlatform& site : request.platforms) {
      const Costs costs(workflow, site.platform, request.model);
      for (const Scheduler& scheduler : all_schedulers()) {
        if (scheduler.child_trials == 0 || scheduler.likely_time(costs) < kTooSlow ||
            std::erase(names, scheduler.name) == 0)
          continue;
        caveats.push_back(fmt::format("{} is left out, as it would be slow on {}; name it to include it",
                                      scheduler.name, workflow.source));
      }
    }
  }
  return names;
}

class WorkflowComparison {
 public:
  WorkflowComparison(const Workflow& workflow, const ComparisonRequest& request)
      : workflow_(&workflow), twice_(doubled(workflow)), request_(&request) {}

  /// Returns one result for each platform.
  std::vector<Comparison::Result> results_of(const std::string& algorithm,
                                             std::vector<std::string>& caveats) const {
    PlanOptions options = request_->search;
    options.algorithm = algorithm;
    const auto makespan_on = [&](const Workflow& workflow, const Platform& platform) {
      return predict(Costs(workflow, platform, request_->model), options).makespan;
    };
    const std::vector<NamedPlatform>& sites = request_->platforms;
    std::vector<Comparison::Result> results;
    for (const auto& [name, platform] : sites) {
      const auto began = std::chrono::steady_clock::now();
      const Costs costs(*workflow_, platform, request_->model);
      const Plan plan = predict(costs, options);
      Comparison::Result& result = results.emplace_back(
          Comparison::Result{workflow_->source, name, algorithm, plan.makespan, plan.lower_bound,
                             std::chrono::steady_clock::now() - began});
      measure_schedule(plan.schedule, costs, result);
      result.scalability = ratio(plan.makespan.count(), makespan_on(twice_, doubled(platform)).count());
      for (const std::string& caveat : plan.caveats) add_once(caveats, workflow_->source + ": " + caveat);
    }

    if (sites.size() == 1) {
      const Platform larger = doubled(sites[0].platform);
      results[0].adaptability =
          adaptability(sites[0].platform, results[0].makespan, larger, makespan_on(*workflow_, larger));
      return results;
    }
    for (std::size_t site = 0; site < sites.size(); ++site) {
      const std::size_t other = site == 0 ? 1 : 0;
      results[site].adaptability = adaptability(sites[site].platform, results[site].makespan,
                                                sites[other].platform, results[other].makespan);
    }
    return results;
  }

 private:
  const Workflow* workflow_;
  Workflow twice_;
  const ComparisonRequest* request_;
};

std::vector<Comparison::Standing> standings_from(std::span<const Comparison::Result> results,
                                                 std::size_t algorithms) {
  // No estimate is accurate enough to tell apart makespans that are this close.
  constexpr double kAsGood = 1.001;
  const double pairs = static_cast<double>(results.size()) / static_cast<double>(algorithms);
  std::vector<Comparison::Standing> standings(algorithms);
  for (; !results.empty(); results = results.subspan(algorithms)) {
    const Seconds best =
        std::ranges::min_element(results.first(algorithms), {}, &Comparison::Result::makespan)->makespan;
    for (std::size_t index = 0; index < algorithms; ++index) {
      Comparison::Standing& standing = standings[index];
      const double to_best = ratio(results[index].makespan.count(), best.count()).value_or(1);
      standing.algorithm = results[index].algorithm;
      standing.geometric_mean *= std::pow(to_best, 1 / pairs);
      standing.worst = std::max(standing.worst, to_best);
      standing.wins += to_best <= kAsGood ? 1 : 0;
      standing.planning += results[index].planning;
    }
  }
  std::ranges::stable_sort(standings, {}, &Comparison::Standing::geometric_mean);
  const auto behind = std::ranges::upper_bound(standings, standings[0].geometric_mean * kAsGood, {},
                                               &Comparison::Standing::geometric_mean);
  const auto quickest =
      std::ranges::min_element(standings.begin(), behind, {}, &Comparison::Standing::planning);
  std::rotate(standings.begin(), quickest, quickest + 1);
  return standings;
}

}  // namespace

Comparison compare(const ComparisonRequest& request) {
  Comparison comparison;
  const std::vector<std::string> algorithms = algorithms_for(request, comparison.caveats);
  for (const Workflow& workflow : request.workflows) {
    const WorkflowComparison one(workflow, request);
    const std::size_t first = comparison.results.size();
    comparison.results.resize(first + (request.platforms.size() * algorithms.size()));
    for (std::size_t index = 0; index < algorithms.size(); ++index) {
      std::size_t position = first + index;
      for (Comparison::Result& result : one.results_of(algorithms[index], comparison.caveats)) {
        comparison.results[position] = std::move(result);
        position += algorithms.size();
      }
    }
  }
  comparison.standings = standings_from(comparison.results, algorithms.size());
  return comparison;
}

}  // namespace weft
