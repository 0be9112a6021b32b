#include "planner/simulator/shared_link_planning.hpp"

#include <algorithm>

#include "planner/model/priorities.hpp"
#include "planner/search/links/link_search.hpp"
#include "planner/search/node_subsets.hpp"
#include "planner/search/search_budget.hpp"
#include "weft/simulator/prediction.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft {
namespace {

constexpr double kNotablyLonger = 1.02;

Plan simulated(const Costs& costs, Plan plan, Policy policy = Policy::fixed) {
  simulate_times(costs, plan, policy);
  return plan;
}

bool can_search_with_links(const Costs& costs) {
  const auto is_transfer = [&](const Edge& edge) { return costs.mean_transfer_time(edge) > Seconds{0}; };
  const auto spans_nodes = [](const Step& step) { return step.nodes > 1; };
  return std::ranges::any_of(costs.graph().edges(), is_transfer) && !has_priorities(costs.workflow()) &&
         std::ranges::none_of(costs.workflow().steps, spans_nodes);
}

Seconds makespan_with_free_links(const Costs& costs) {
  Platform platform = costs.platform();
  platform.network = {.bandwidth = {1e30}};
  platform.links.clear();
  return make_plan(Costs(costs.workflow(), platform), {"heft"}).makespan;
}

/// The result depends only on the costs and the options, and not on the clock.
Plan plan_on(const Costs& costs, const PlanOptions& options) {
  constexpr std::size_t kMostTasksToAdapt = 5000;
  const std::uint64_t evaluations = options.evaluations.value_or(0);
  PlanOptions without_links = options;
  without_links.evaluations = evaluations / 8;
  Plan best = simulated(costs, make_plan(costs, without_links));
  if (costs.node_count() == 1 || best.makespan <= best.lower_bound * kNotablyLonger) return best;
  const auto keep_if_shorter = [&](Schedule schedule) {
    Plan other = simulated(costs, {.schedule = std::move(schedule)});
    if (other.makespan >= best.makespan) return;
    best.schedule = std::move(other.schedule);
    best.order = std::move(other.order);
    best.makespan = other.makespan;
    if (!best.algorithm.ends_with("+search")) best.algorithm += "+search";
  };
  for (Schedule& schedule : search_with_links(costs, best.schedule, evaluations, options.seed))
    keep_if_shorter(std::move(schedule));
  // A run that adapts fills the gaps that the plan's order leaves.
  if (costs.task_count() <= kMostTasksToAdapt)
    keep_if_shorter(simulated(costs, best, Policy::adaptive).schedule);
  return best;
}

Plan plan_on(const std::vector<NodeId>& nodes, const Costs& costs, const PlanOptions& options) {
  const Platform part = costs.platform().subset(nodes);
  Plan plan = plan_on(Costs(costs.workflow(), part), options);
  for (Slot& slot : plan.schedule) slot.node = nodes[index_of(slot.node)];
  plan.caveats = costs.caveats();
  return simulated(costs, std::move(plan));
}

/// Every set of nodes gets the same search, however many sets there are. So a larger platform finds again
/// what a smaller one has found, and its plan is no longer.
Plan best_of_subsets(const Costs& costs, const PlanOptions& options, SearchBudget::Clock::time_point began,
                     Seconds time) {
  constexpr int kUsualSubsets = 8;
  constexpr Seconds kPerTaskOrInput{15e-9};
  // A join's files go to several nodes.
  double size = 0;
  for (const TaskId vertex : costs.graph().vertices()) {
    const std::size_t inputs =
        std::max(costs.workflow().own_inputs(vertex).size(), costs.graph().parents(vertex).size());
    size += 1 + (static_cast<double>(inputs) * (costs.graph().is_join(vertex) ? kUsualSubsets : 1));
  }
  PlanOptions each = options;
  each.search_time = time / kUsualSubsets;
  each.evaluations =
      options.evaluations.value_or(static_cast<std::uint64_t>(time / (kPerTaskOrInput * size))) /
      kUsualSubsets;

  Plan best = plan_on(costs, each);
  const Seconds bound = best.lower_bound;
  for (const std::vector<NodeId>& nodes : node_subsets(costs)) {
    const bool is_out_of_time = !options.evaluations && SearchBudget::Clock::now() - began > time;
    if (nodes.size() == costs.node_count() || best.makespan <= bound * kNotablyLonger ||
        (is_out_of_time && nodes.size() > 1))
      break;
    if (time_for_all_work(nodes, costs) >= best.makespan) continue;
    if (Plan other = plan_on(nodes, costs, each); other.makespan < best.makespan) best = std::move(other);
  }
  best.lower_bound = bound;
  return best;
}

}  // namespace

Plan plan_with_shared_links(const Costs& costs, const PlanOptions& options) {
  const Policy policy = policy_for(options.algorithm) == Policy::fifo ? Policy::fifo : Policy::fixed;
  if (options.algorithm != kAutoAlgorithm || options.saved || !can_search_with_links(costs))
    return simulated(costs, make_plan(costs, options), policy);

  const SearchBudget::Clock::time_point began = SearchBudget::Clock::now();
  Plan heft = simulated(costs, make_plan(costs, {"heft"}));
  Plan plan = heft.makespan > makespan_with_free_links(costs) * kNotablyLonger
                  ? best_of_subsets(costs, options, began, search_time_for(costs, options, heft.makespan))
                  : simulated(costs, make_plan(costs, options));
  return plan.makespan <= heft.makespan ? std::move(plan) : std::move(heft);
}

}  // namespace weft
