#include <algorithm>

#include "planner/tradeoff/early_release.hpp"
#include "planner/tradeoff/node_sets.hpp"
#include "slurm/sizing/allocation_options.hpp"
#include "weft/base/input_error.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {

std::vector<int> AllocationOptions::core_limits(const Platform& nodes) const {
  std::vector<int> limits{limits::kCores};
  const auto is_billed_by_part = [](const Node& node) {
    return node.tariff && node.tariff->per_node < node.price_per_hour();
  };
  if (request_->cores_per_node || request_->is_exclusive || !workflow_->expansions.empty() ||
      std::ranges::none_of(nodes.nodes, is_billed_by_part))
    return limits;
  int needed = 1;
  int most = 1;
  for (const Step* step : demands_) needed = std::max(needed, step->needs.cores);
  for (const Node& node : nodes.nodes) most = std::max(most, node.capacity.cores);
  for (int cores = needed; cores < most; cores *= 2) limits.push_back(cores);
  return limits;
}

/// With their share of its memory, and no GPU unless a task needs one.
Platform AllocationOptions::cut_to(Platform nodes, int cores) const {
  Resources need{.memory = Bytes::mebibytes(200)};
  for (const Step* step : demands_) need = most_of(need, step->needs);
  for (Node& node : nodes.nodes) {
    Resources& has = node.capacity;
    if (cores >= has.cores) continue;
    if (has.memory != kUnlimitedMemory && !request_->names_memory)
      has.memory = std::clamp(Bytes{has.memory.count / has.cores * cores}, std::min(need.memory, has.memory),
                              has.memory);
    if (need.gpus == 0 && !request_->names_gpus) has.gpus = 0;
    has.cores = cores;
  }
  return nodes;
}

AllocationOptions::QuickPlanCost AllocationOptions::quick_plan_cost(const Platform& nodes) const {
  const Costs costs(*workflow_, nodes);
  const Schedule schedule = make_plan(costs, quickly_).schedule;
  QuickPlanCost best{plan_cost_for(costs, schedule, request_->billing_mode, true).score};
  if (request_->billing_mode != BillingMode::until_spare) return best;
  for (const Schedule& tail : early_release_schedules(schedule, costs)) {
    const Score score = plan_cost_for(costs, tail, request_->billing_mode, true).score;
    if (request_->objectives.prefers(score, best.score)) best = {score, true};
  }
  return best;
}

std::vector<AllocationOption> AllocationOptions::pareto_options(const Platform& nodes, std::size_t most_nodes,
                                                                std::size_t most_options) const {
  // Someone waits at sbatch.
  constexpr std::uint64_t kFewestEvaluations = 8;
  const std::vector<int> limits = core_limits(nodes);
  std::vector<std::tuple<Score, Platform, bool>> found;
  for (const int cores : limits) try {
      const Platform parts = cut_to(nodes, cores);
      const Costs costs(*workflow_, parts);
      const auto judge = [&](const std::vector<NodeId>& held) {
        return quick_plan_cost(parts.subset(held)).score;
      };
      NodeSets sets(costs, judge, fewest_nodes_, most_nodes);
      Front front(request_->objectives.max_risk());
      sets.search({std::max(sets.usual_evaluations() / 2 / limits.size(), kFewestEvaluations)}, front);
      for (const Front::Point& point : front.points_or_safest())
        found.emplace_back(point.score, parts.subset(sets.nodes_of(point.genes)),
                           candidates_->takes_whole && cores == limits::kCores);
    } catch (const InputError&) {
      continue;
    }
  std::ranges::stable_sort(found, [&](const auto& one, const auto& other) {
    return request_->objectives.prefers(std::get<Score>(one), std::get<Score>(other));
  });
  std::vector<AllocationOption> options;
  for (const auto& [score, platform, whole] : found) try {
      if (options.size() < most_options) options.push_back(best_of(platform, whole, most_nodes));
    } catch (const InputError&) {
      continue;
    }
  return options;
}

}  // namespace weft::slurm
