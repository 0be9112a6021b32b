#include "app/planning/objectives.hpp"

#include "report/text/cost_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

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
    const bool limits_evaluations = has_clouds && options.evaluations > 0U;
    return plan_within(costs, objectives,
                       {.evaluations = limits_evaluations ? options.evaluations : std::nullopt,
                        .seed = options.seed,
                        .scheduler = options.algorithm,
                        .billing_mode = payment.billing_mode,
                        .holds_all = payment.holds_all});
  }
  Plan plan = predict(costs, options);
  const auto has_cost_or_risk = [](const Node& node) { return node.tariff || node.failures_per_hour > 0; };
  if (!options.saved && std::ranges::none_of(costs.platform().nodes, has_cost_or_risk)) return plan;
  PlanCost& plan_cost =
      plan.plan_cost.emplace(plan_cost_for(costs, plan.schedule, payment.billing_mode, payment.holds_all));
  plan_cost.objectives = objectives;
  if (!options.saved) plan_cost.excluded.clear();
  return plan;
}

void require_plan_fits(const SavedPlan& plan, const Workflow& workflow, const Platform& platform) {
  if (!workflow.may_grow() &&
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

}  // namespace weft::app
