#include "app/planning/simulation.hpp"

#include <fmt/format.h>

#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::app {
namespace {

NodeId node_named(const std::string& flag, const std::string& name, const Platform& platform) {
  if (const auto node = platform.find(name)) return *node;
  std::vector<std::string_view> names;
  for (const Node& known : platform.nodes) names.push_back(known.name);
  throw InputError(fmt::format("{}: unknown node '{}'{}", flag, name, suggestion(name, names)));
}

}  // namespace

SimulatedRun simulate_run(const PlanningProblem& problem, const SimulationConfig& config) {
  PlanOptions search = problem.config().search;
  if (!search.search_time && !search.evaluations)
    search.evaluations = repeatable_evaluations(problem.workflow());

  const Platform& platform = problem.target().platform;
  Conditions conditions{.noise = config.noise, .failure_chance = config.failure_chance, .seed = search.seed};
  for (const NamedSlowdown& slow : config.slow_nodes)
    conditions.slowdowns.push_back({node_named("--slow-node", slow.node, platform), slow.share, slow.time});
  for (const NamedSlowdown& slow : config.slow_links)
    conditions.slowdowns.push_back(
        {node_named("--slow-link", slow.node, platform), slow.share, slow.time, true});
  for (const NamedLoss& loss : config.lost_nodes)
    conditions.losses.push_back({node_named("--lose-node", loss.node, platform), loss.time});

  Plan plan = problem.solve(search);
  const Policy policy = config.replans ? policy_for(search.algorithm) : Policy::fixed;
  Simulation run = simulate(problem.costs(), plan, {policy, std::move(conditions)});
  return {std::move(plan), std::move(run)};
}

}  // namespace weft::app
