#include "weft/search/planner.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "planner/model/priorities.hpp"
#include "planner/schedulers/catalogue.hpp"
#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/lower_bound.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/tolerance.hpp"
#include "planner/search/node_subsets.hpp"
#include "planner/search/partial_plan.hpp"
#include "planner/search/search.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

const Scheduler& scheduler_named(std::string_view name) {
  const auto found = std::ranges::find(all_schedulers(), name, &Scheduler::name);
  if (found != all_schedulers().end()) return *found;
  throw InputError(
      fmt::format("unknown algorithm '{}'{}", name, suggestion_or_choices(name, algorithm_names())));
}

Plan plan_with(const Scheduler& scheduler, const Costs& costs) {
  Plan plan{.algorithm = std::string(scheduler.name),
            .schedule = scheduler.schedule(costs),
            .caveats = costs.caveats()};
  plan.makespan = makespan_of(plan.schedule);
  if (scheduler.follows_critical_paths && costs.task_count() > kExactPathsUpTo) {
    plan.caveats.push_back(
        fmt::format("above {} tasks, {} follows ranks computed once, not exact critical paths",
                    kExactPathsUpTo, scheduler.name));
  }
  return plan;
}

void follow_priorities(const Costs& costs, Plan& plan) {
  std::vector<TaskId> order = Assignment::of(plan.schedule, costs).order;
  sort_by_priority(order, costs.workflow());
  Placement placement(costs);
  for (const TaskId task : order) placement.place_on_best_node({&task, 1});
  plan.schedule = std::move(placement).take();
  plan.makespan = makespan_of(plan.schedule);
}

/// A list scheduler spreads the first tasks over all nodes, and may then have to bring their files back.
template <class HasTimeFor>
void try_fewer_nodes(const Costs& costs, Plan& best, HasTimeFor has_time_for) {
  const auto is_transfer = [&](const Edge& edge) { return costs.mean_transfer_time(edge) > Seconds{0}; };
  if (costs.node_count() == 1 || std::ranges::none_of(costs.graph().edges(), is_transfer)) return;
  std::vector<TaskId> order;
  for (const std::vector<NodeId>& nodes : node_subsets(costs)) {
    if (nodes.size() == costs.node_count() || time_for_all_work(nodes, costs) >= best.makespan) continue;
    if (nodes.size() > 1 && !has_time_for(nodes.size())) return;
    if (order.empty()) order = in_rank_order(costs.graph(), upward_ranks(costs));
    Schedule schedule = schedule_among(nodes, order, costs);
    if (const Seconds makespan = makespan_of(schedule); clearly_less(makespan, best.makespan))
      best = {.algorithm = "heft",
              .schedule = std::move(schedule),
              .makespan = makespan,
              .caveats = costs.caveats()};
  }
}

Plan plan_automatically(const Costs& costs, const PlanOptions& options, Seconds bound) {
  // A scheduler that is faster than this always runs, because starting the program takes longer.
  constexpr Seconds kNegligible{0.001};
  // Lookahead seldom gains as much as the search does in the same time.
  constexpr double kShareForSlowScheduler = 0.02;
  const SearchBudget::Clock::time_point began = SearchBudget::Clock::now();
  const Scheduler& first = all_schedulers().front();
  Plan best = plan_with(first, costs);
  const Seconds time = search_time_for(costs, options, best.makespan);
  Seconds likely_used = first.likely_time(costs);
  const auto time_left = [&] {
    return time - (options.evaluations ? likely_used : SearchBudget::Clock::now() - began);
  };
  const auto can_improve = [&] { return clearly_less(bound, best.makespan); };

  for (const Scheduler& scheduler : all_schedulers().subspan(1)) {
    if (!can_improve()) return best;
    const Seconds likely = scheduler.likely_time(costs);
    const Seconds allowed = time_left() * (scheduler.child_trials > 0 ? kShareForSlowScheduler : 0.5);
    if (likely > std::max(allowed, kNegligible)) continue;
    likely_used += likely;
    if (Plan plan = plan_with(scheduler, costs); clearly_less(plan.makespan, best.makespan))
      best = std::move(plan);
  }

  try_fewer_nodes(costs, best, [&](std::size_t nodes) {
    constexpr Seconds kPerTaskAndNode{30e-9};
    const Seconds likely =
        first.likely_time(costs) + (kPerTaskAndNode * static_cast<double>(nodes * costs.task_count()));
    likely_used += likely;
    return can_improve() && likely <= std::max((time_left() - (time / 2)) / 2, kNegligible);
  });

  // Setting up the search and decoding its result each take about as long as one scheduler.
  const Seconds overhead = first.likely_time(costs);
  const Seconds search_time = time_left() - overhead;
  if (!can_improve() || (options.evaluations ? options.evaluations == 0 : search_time < 4 * overhead))
    return best;
  const SearchStart start{&costs, &best.schedule, bound};
  Schedule found = options.evaluations ? anneal_for_evaluations(*options.evaluations, start, options.seed)
                                       : anneal_for_time(search_time, start, options.seed);
  if (clearly_less(makespan_of(found), best.makespan)) {
    best = {
        .algorithm = best.algorithm + "+search", .schedule = std::move(found), .caveats = costs.caveats()};
    best.makespan = makespan_of(best.schedule);
  }
  return best;
}

Plan plan_from_scratch(const Costs& costs, const PlanOptions& options, Seconds bound) {
  Plan plan = options.algorithm == kAutoAlgorithm ? plan_automatically(costs, options, bound)
                                                  : plan_with(scheduler_named(options.algorithm), costs);
  if (has_priorities(costs.workflow())) follow_priorities(costs, plan);
  return plan;
}

}  // namespace

std::vector<std::string_view> algorithm_names() {
  std::vector<std::string_view> names{kAutoAlgorithm};
  for (const Scheduler& scheduler : all_schedulers()) names.push_back(scheduler.name);
  return names;
}

void require_known_algorithm(std::string_view algorithm) {
  if (algorithm != kAutoAlgorithm) scheduler_named(algorithm);
}

Seconds search_time_for(const Costs& costs, const PlanOptions& options, Seconds makespan) {
  constexpr double kShareOfMakespan = 0.01;
  constexpr Seconds kPerTask{0.01};
  const Seconds longest = options.longest_default_search;
  if (options.search_time || options.evaluations) return options.search_time.value_or(longest);
  const auto is_guess = [](const Step& step) { return step.estimate.is_guess(); };
  if (std::ranges::all_of(costs.workflow().steps, is_guess)) return Seconds{0};
  // The search should never cost more time than it could gain, and a small workflow needs little.
  return std::min({longest, makespan * kShareOfMakespan, kPerTask * static_cast<double>(costs.task_count())});
}

Plan make_plan(const Costs& costs, const PlanOptions& options) {
  const Seconds bound = makespan_lower_bound(costs);
  Plan plan =
      options.saved ? follow_saved_plan(*options.saved, costs) : plan_from_scratch(costs, options, bound);
  // Rounding can leave the bound slightly above a plan that meets it.
  plan.lower_bound = std::min(bound, plan.makespan);
  plan.critical_path = critical_path_of(plan.schedule, costs);
  return plan;
}

}  // namespace weft
