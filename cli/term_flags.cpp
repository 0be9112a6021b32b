#include "weft/cli/term_flags.hpp"

#include "weft/cli/plan_flags.hpp"
#include "weft/model/input_error.hpp"
#include "weft/report/cost_text.hpp"

namespace weft::cli {

void TermFlags::declare_terms(Flags& flags) {
  flags.option("--deadline", "TIME", deadline,
               "Take the cheapest plan that ends within this time, such as 2h");
  flags.option("--max-cost", "COST", max_cost,
               "Take the fastest plan that costs no more; with a deadline, the cheapest");
  flags.option("--min-reliability", "CHANCE", min_reliability,
               "Take a plan on which no node fails with at least this chance, such as 0.99");
  refuse_empty_terms(flags);
}

void refuse_empty_terms(Flags& flags) {
  for (const char* name : kTermFlags) flags.refuse_empty(std::string("--") + name);
}

Terms TermFlags::terms(Terms earlier) const {
  Terms terms = earlier;
  const auto take = [](const std::string& typed, auto& term, const auto& parse) {
    if (!typed.empty()) term = typed == "none" ? std::nullopt : std::optional(parse(typed));
  };
  try {
    take(deadline, terms.deadline, parse_duration);
  } catch (const InputError& mistake) {
    throw InputError(std::string("--deadline: ") + mistake.what());
  }
  take(max_cost, terms.max_cost,
       [](const std::string& text) { return parse_flag_number("--max-cost", text, 0, 1e15); });
  take(min_reliability, terms.min_reliability,
       [](const std::string& text) { return parse_flag_number("--min-reliability", text, 0, 1); });
  return terms;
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

Plan plan_for(const Costs& costs, const PlanOptions& options, const Terms& terms, Payment payment) {
  const bool has_clouds = costs.platform().has_clouds();
  if (has_clouds && options.algorithm != kAutoAlgorithm)
    throw InputError(options.algorithm +
                     " plans for a fixed set of nodes, and this platform has clouds; leave out --algorithm");
  if ((has_clouds || terms.any()) && !options.saved) {
    const bool counts = has_clouds && options.evaluations > 0U;
    return plan_within(costs, terms,
                       {.evaluations = counts ? options.evaluations : std::nullopt,
                        .seed = options.seed,
                        .scheduler = options.algorithm,
                        .tenure = payment.tenure,
                        .holds_all = payment.holds_all});
  }
  Plan plan = predict(costs, options);
  const auto has_stake = [](const Node& node) { return node.tariff || node.failures_per_hour > 0; };
  if (!options.saved && std::ranges::none_of(costs.platform().nodes, has_stake)) return plan;
  Deal& deal = plan.deal.emplace(deal_for(costs, plan.schedule, payment.tenure, payment.holds_all));
  deal.terms = terms;
  if (!options.saved) deal.shunned.clear();
  return plan;
}

void require_plan_fits(const SavedPlan& plan, const Workflow& workflow, const Platform& platform) {
  if (workflow.openings.empty() &&
      std::ranges::none_of(workflow.tasks, [&](const Task& task) { return plan.tasks.contains(task.name); }))
    throw InputError("the plan names none of the tasks of " + workflow.source);
  for (const std::string& node : plan.nodes) {
    if (!platform.find(node))
      throw InputError("the plan uses " + node +
                       ", which this run cannot have; give the platform or partition that it was made for");
  }
}

void require_terms_met(const Costs& costs, const Plan& plan) {
  if (plan.deal && !plan.deal->terms.are_met_by(plan.deal->score))
    throw InputError(report::refusal_text(plan.deal->terms, plan.deal->score,
                                          report::machines_text(costs, plan), plan.algorithm == kSavedPlan));
}

}  // namespace weft::cli
