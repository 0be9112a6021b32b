#include "slurm/sizing/pareto_options.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "planner/tradeoff/node_sets.hpp"
#include "slurm/sizing/best_option.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {
namespace {

/// Gives the numbers of cores to try on each node: all, and fewer where that costs less.
std::vector<int> core_limits(const SizingProblem& problem, const Platform& nodes) {
  std::vector<int> limits{limits::kCores};
  const auto is_billed_by_part = [](const Node& node) {
    return node.tariff && node.tariff->per_node < node.price_per_hour();
  };
  if (problem.request().cores_per_node || problem.request().is_exclusive || problem.workflow().may_grow() ||
      std::ranges::none_of(nodes.nodes, is_billed_by_part))
    return limits;
  int needed = 1;
  int most = 1;
  for (const Step* step : problem.demands()) needed = std::max(needed, step->needs.cores);
  for (const Node& node : nodes.nodes) most = std::max(most, node.capacity.cores);
  for (int cores = needed; cores < most; cores *= 2) limits.push_back(cores);
  return limits;
}

/// Each node keeps those cores' share of its memory, and no GPU unless a task needs one.
Platform limited_to_cores(const SizingProblem& problem, Platform nodes, int cores) {
  Resources need{.memory = Bytes::mebibytes(200)};
  for (const Step* step : problem.demands()) need = most_of(need, step->needs);
  for (Node& node : nodes.nodes) {
    Resources& has = node.capacity;
    if (cores >= has.cores) continue;
    if (has.memory != kUnlimitedMemory && !problem.request().names_memory)
      has.memory = std::clamp(Bytes{has.memory.count / has.cores * cores}, std::min(need.memory, has.memory),
                              has.memory);
    if (need.gpus == 0 && !problem.request().names_gpus) has.gpus = 0;
    has.cores = cores;
  }
  return nodes;
}

}  // namespace

std::vector<AllocationOption> pareto_options(const SizingProblem& problem, const Platform& nodes,
                                             std::size_t most_nodes, std::size_t most_options) {
  // The search is short, as the user is waiting for sbatch.
  constexpr std::uint64_t kFewestEvaluations = 8;
  const std::vector<int> limits = core_limits(problem, nodes);
  std::vector<std::tuple<Score, Platform, bool>> found;
  for (const int cores : limits) try {
      const Platform parts = limited_to_cores(problem, nodes, cores);
      const Costs costs(problem.workflow(), parts);
      const auto score_of = [&](const std::vector<NodeId>& held) {
        return problem.quick_plan_cost(parts.subset(held)).score;
      };
      NodeSets sets(costs, score_of, problem.fewest_nodes(), most_nodes);
      Front front(problem.request().objectives.max_risk());
      sets.search({std::max(sets.usual_evaluations() / 2 / limits.size(), kFewestEvaluations)}, front);
      for (const Front::Point& point : front.points_or_safest())
        found.emplace_back(point.score, parts.subset(sets.nodes_of(point.genes)),
                           problem.candidates().takes_whole && cores == limits::kCores);
    } catch (const InputError&) {
      continue;
    }
  std::ranges::stable_sort(found, [&](const auto& one, const auto& other) {
    return problem.request().objectives.prefers(std::get<Score>(one), std::get<Score>(other));
  });
  std::vector<AllocationOption> options;
  for (const auto& [score, platform, whole] : found) try {
      if (options.size() < most_options) options.push_back(best_option(problem, platform, whole, most_nodes));
    } catch (const InputError&) {
      continue;
    }
  return options;
}

}  // namespace weft::slurm
