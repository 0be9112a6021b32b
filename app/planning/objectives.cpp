#include "app/planning/objectives.hpp"

#include "cli/flags/plan_flags.hpp"
#include "report/text/cost_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

void ObjectiveFlags::declare_objectives(Flags& flags) {
  flags.option("--deadline", "TIME", deadline,
               "Take the cheapest plan that ends within this time, such as 2h");
  flags.option("--max-cost", "COST", max_cost,
               "Take the fastest plan that costs no more; with a deadline, the cheapest");
  flags.option("--min-reliability", "CHANCE", min_reliability,
               "Take a plan on which no node fails with at least this chance, such as 0.99");
  refuse_empty_objectives(flags);
}

void refuse_empty_objectives(Flags& flags) {
  for (const char* name : kObjectiveFlags) flags.refuse_empty(std::string("--") + name);
}

Objectives ObjectiveFlags::objectives(Objectives earlier) const {
  Objectives objectives = earlier;
  const auto take = [](const std::string& typed, auto& term, const auto& parse) {
    if (!typed.empty()) term = typed == "none" ? std::nullopt : std::optional(parse(typed));
  };
  try {
    take(deadline, objectives.deadline, parse_duration);
  } catch (const InputError& mistake) {
    throw InputError(std::string("--deadline: ") + mistake.what());
  }
  take(max_cost, objectives.max_cost,
       [](const std::string& text) { return parse_flag_number("--max-cost", text, 0, 1e15); });
  take(min_reliability, objectives.min_reliability,
       [](const std::string& text) { return parse_flag_number("--min-reliability", text, 0, 1); });
  return objectives;
}

std::string price_caveat(const Platform& platform) {
  if (!platform.has_prices()) return "no node has a price, so costs are in core-hours";
  const auto unpriced = std::ranges::find_if(platform.nodes, [](const Node& node) { return !node.tariff; });
  return unpriced == platform.nodes.end()
             ? ""
             : "nodes with no price, such as " + unpriced->name + ", count as free";
}

void price_by_core_hours_if_free(Platform& platform) {
  if (!platform.has_prices()) platform.set_missing_tariffs(kCoreHours);
}

Plan plan_for(const Costs& costs, const PlanOptions& options, const Objectives& objectives, Payment payment) {
  const bool has_clouds = costs.platform().has_clouds();
  if (has_clouds && options.algorithm != kAutoAlgorithm)
    throw InputError(options.algorithm +
                     " plans for a fixed set of nodes, and this platform has clouds; leave out --algorithm");
  if ((has_clouds || objectives.any()) && !options.saved) {
    const bool counts = has_clouds && options.evaluations > 0U;
    return plan_within(costs, objectives,
                       {.evaluations = counts ? options.evaluations : std::nullopt,
                        .seed = options.seed,
                        .scheduler = options.algorithm,
                        .billing_mode = payment.billing_mode,
                        .holds_all = payment.holds_all});
  }
  Plan plan = predict(costs, options);
  const auto has_stake = [](const Node& node) { return node.tariff || node.failures_per_hour > 0; };
  if (!options.saved && std::ranges::none_of(costs.platform().nodes, has_stake)) return plan;
  PlanCost& plan_cost =
      plan.plan_cost.emplace(plan_cost_for(costs, plan.schedule, payment.billing_mode, payment.holds_all));
  plan_cost.objectives = objectives;
  if (!options.saved) plan_cost.excluded.clear();
  return plan;
}

void require_plan_fits(const SavedPlan& plan, const Workflow& workflow, const Platform& platform) {
  if (workflow.expansions.empty() &&
      std::ranges::none_of(workflow.tasks, [&](const Task& task) { return plan.tasks.contains(task.name); }))
    throw InputError("the plan names none of the tasks of " + workflow.source);
  for (const std::string& node : plan.nodes) {
    if (!platform.find(node))
      throw InputError("the plan uses " + node +
                       ", which this run cannot have; give the platform or partition that it was made for");
  }
}

void require_objectives_met(const Costs& costs, const Plan& plan) {
  if (plan.plan_cost && !plan.plan_cost->objectives.are_met_by(plan.plan_cost->score))
    throw InputError(report::refusal_text(plan.plan_cost->objectives, plan.plan_cost->score,
                                          report::machines_text(costs, plan), plan.algorithm == kSavedPlan));
}

}  // namespace weft::cli
