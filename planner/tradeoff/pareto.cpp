#include "weft/tradeoff/pareto.hpp"

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "planner/model/bill.hpp"
#include "planner/tradeoff/cloud_search_space.hpp"
#include "planner/tradeoff/early_release.hpp"
#include "planner/tradeoff/node_sets.hpp"
#include "planner/tradeoff/rental_search.hpp"
#include "weft/base/input_error.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft {
namespace {

Front empty_front(const ParetoOptions& options) {
  return Front(Objectives{.min_reliability = options.min_reliability}.max_risk());
}

void search_generically(const std::string& algorithm, SearchSpace& space, const Effort& effort,
                        Front& front) {
  if (algorithm == "mofa") return search_by_fireflies(space, effort, front);
  if (algorithm == "random") return search_at_random(space, effort, front);
  throw InputError(fmt::format("unknown algorithm '{}'{}", algorithm,
                               suggestion_or_choices(algorithm, {kAutoAlgorithm, "mofa", "random"})));
}

TradeOff result_of(const Front& front, std::function<Plan(const Genes&)> plan_of) {
  TradeOff result{.is_reliable_enough = !front.points().empty()};
  std::vector<Genes> genes;
  for (const Front::Point& point : front.points_or_safest()) {
    result.front.push_back(point.score);
    genes.push_back(point.genes);
  }
  if (genes.empty())
    throw InputError("the search met no plan that can run every task; give it more --evaluations");
  result.plan = [genes = std::move(genes), plan_of = std::move(plan_of)](std::size_t place) {
    return plan_of(genes.at(place));
  };
  return result;
}

TradeOff trade_off_with_clouds(const Costs& costs, const ParetoOptions& options) {
  const auto rental = std::make_shared<Rental>(costs);
  const auto space = std::make_shared<CloudSearchSpace>(*rental);
  const Effort effort{options.evaluations.value_or(std::clamp<std::uint64_t>(
                          500'000'000 / (rental->task_count() + rental->dependency_count()), 1000, 50'000)),
                      options.seed};
  const bool is_auto = options.algorithm == kAutoAlgorithm;
  Front front = empty_front(options);
  is_auto ? search_rentals(*rental, effort, front)
          : search_generically(options.algorithm, *space, effort, front);
  return result_of(front, [rental, space, is_auto, name = options.algorithm](const Genes& genes) {
    Plan plan = rental->plan(is_auto ? genes : space->machines_of(genes));
    plan.algorithm = is_auto ? "list+search" : name;
    return plan;
  });
}

/// Plans on a subset of the nodes. The results number their nodes as the whole platform does.
std::vector<Plan> plans_on(const Costs& costs, const std::vector<NodeId>& nodes, const ParetoOptions& options,
                           const std::function<std::vector<Plan>(const Costs&)>& planner) {
  const Platform part = costs.platform().subset(nodes);
  std::vector<Plan> plans = planner(Costs(costs.workflow(), part, costs.model()));
  const auto renumber = [&](NodeId& node) { node = nodes[index_of(node)]; };
  for (Plan& plan : plans) {
    for (Slot& slot : plan.schedule) renumber(slot.node);
    for (auto& [task, partners] : plan.schedule.partners) std::ranges::for_each(partners, renumber);
    plan.plan_cost = plan_cost_for(costs, plan.schedule, options.billing_mode, options.holds_all);
  }
  return plans;
}

PlanOptions quick_planning(const ParetoOptions& options) {
  return {.algorithm = options.scheduler == kAutoAlgorithm ? "heft" : options.scheduler};
}

bool may_release_early(const Costs& costs, const ParetoOptions& options) {
  const PerNode<Node>& nodes = costs.platform().nodes;
  return options.billing_mode == BillingMode::until_spare && options.scheduler == kAutoAlgorithm &&
         !std::ranges::is_sorted(nodes, std::greater(),
                                 [](const Node& node) { return node.price_per_hour(); });
}

/// Each set is scored by a quick plan, or by the cheapest early-release variant of that plan.
NodeSets sets_of_nodes(const Costs& costs, const ParetoOptions& options, bool with_early_release) {
  const auto planner = [&options, with_early_release](const Costs& part) {
    std::vector plans{make_plan(part, quick_planning(options))};
    if (!with_early_release) return plans;
    for (Schedule& variant : early_release_schedules(plans.front().schedule, part))
      plans.push_back({.schedule = std::move(variant)});
    return plans;
  };
  return {costs, [&costs, &options, planner](const std::vector<NodeId>& nodes) {
            std::vector<Score> scores;
            for (const Plan& plan : plans_on(costs, nodes, options, planner))
              scores.push_back(plan.plan_cost.value_or(PlanCost{}).score);
            return std::ranges::min(scores, {}, &Score::cost);
          }};
}

/// Quick plans find the sets of nodes that are worth a prediction.
TradeOff trade_off_with_nodes(const Costs& costs, const ParetoOptions& options) {
  const bool tries_early_release = may_release_early(costs, options);
  NodeSets sets = sets_of_nodes(costs, options, false);
  const Effort effort{options.evaluations.value_or(sets.usual_evaluations()), options.seed};
  Front rough = empty_front(options);
  options.algorithm == kAutoAlgorithm ? sets.search(effort, rough)
                                      : search_generically(options.algorithm, sets, effort, rough);
  if (options.algorithm == kAutoAlgorithm && tries_early_release)
    sets_of_nodes(costs, options, true).search(effort, rough);

  // A shorter plan from the search may hold nodes for longer, so the quick plan remains a candidate.
  const auto predictions = [&](const Costs& part) {
    std::vector plans{predict(part, quick_planning(options))};
    if (options.scheduler != kAutoAlgorithm) return plans;
    if (tries_early_release)
      std::ranges::move(predict_early_releases(plans.front(), part), std::back_inserter(plans));
    plans.push_back(
        predict(part, {.evaluations = repeatable_evaluations(costs.workflow()) / 4, .seed = options.seed}));
    return plans;
  };
  const std::vector<std::size_t> chosen =
      rough.points().empty()
          ? std::vector<std::size_t>(rough.points_or_safest().size())
          : spread_over(rough.scores(), std::clamp<std::size_t>(sets.usual_evaluations() / 10, 6, 60));
  Front front = empty_front(options);
  std::vector<Plan> plans;
  for (const std::size_t place : chosen) {
    for (Plan& plan :
         plans_on(costs, sets.nodes_of(rough.points_or_safest()[place].genes), options, predictions)) {
      if (plan.plan_cost) front.offer(plan.plan_cost->score, {as_gene(plans.size())});
      plans.push_back(std::move(plan));
    }
  }
  return result_of(front, [plans = std::move(plans)](const Genes& genes) { return plans[genes.front()]; });
}

}  // namespace

TradeOff find_trade_off(const Costs& costs, const ParetoOptions& options) {
  return costs.platform().has_clouds() ? trade_off_with_clouds(costs, options)
                                       : trade_off_with_nodes(costs, options);
}

Plan plan_within(const Costs& costs, const Objectives& objectives, ParetoOptions options) {
  options.min_reliability = objectives.min_reliability.value_or(0);
  const TradeOff found = find_trade_off(costs, options);
  const auto best = std::ranges::min_element(
      found.front, [&](const Score& one, const Score& other) { return objectives.prefers(one, other); });
  Plan plan = found.plan(best - found.front.begin());
  if (plan.plan_cost) plan.plan_cost->objectives = objectives;
  return plan;
}

PlanCost plan_cost_for(const Costs& costs, const Schedule& schedule, BillingMode billing_mode,
                       bool holds_all) {
  PerNode<bool> is_used(costs.node_count());
  for (const TaskId task : costs.tasks()) {
    for (const NodeId node : schedule.nodes_of(task)) is_used[node] = true;
  }
  PlanCost plan_cost{.billing_mode = billing_mode};
  Account account{billing_mode};
  for (const NodeId node : costs.nodes()) {
    if (!is_used[node]) plan_cost.excluded.push_back(node);
    if (holds_all) account.held.push_back(node);
  }
  plan_cost.score = score_of(costs, schedule, account);
  return plan_cost;
}

}  // namespace weft
