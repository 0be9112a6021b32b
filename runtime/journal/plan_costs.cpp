#include "runtime/journal/plan_costs.hpp"

namespace weft::journal {

void add_plan_cost(Planned& plan, const Platform& platform, const PlanCost& plan_cost,
                   const Objectives& objectives, const std::string& platform_file) {
  Planned::PlanCost& entry = *plan.mutable_plan_cost();
  entry.set_platform_file(platform_file);
  entry.set_cost(plan_cost.score.cost);
  entry.set_risk(plan_cost.score.risk);
  entry.set_tasks_pay(plan_cost.billing_mode == BillingMode::by_task);
  if (objectives.deadline) entry.set_deadline(objectives.deadline->count());
  if (objectives.max_cost) entry.set_max_cost(*objectives.max_cost);
  if (objectives.min_reliability) entry.set_min_reliability(*objectives.min_reliability);
  for (const NodeId id : platform.nodes.ids()) {
    const Node& node = platform.nodes[id];
    const Tariff tariff = node.tariff.value_or(Tariff{});
    Planned::Price& price = *plan.mutable_nodes(static_cast<int>(id))->mutable_price();
    price.set_hourly(node.price_per_hour());
    price.set_per_node(tariff.per_node);
    price.set_per_core(tariff.per_core);
    price.set_per_gibibyte(tariff.per_gibibyte);
    price.set_per_gpu(tariff.per_gpu);
    price.set_counts_largest(tariff.counts_largest);
    price.set_step_seconds(node.billing.step.count());
    price.set_minimum_seconds(node.billing.minimum.count());
  }
}

void apply_plan_cost(const Planned& plan, double cost_before, RunStatus& status) {
  Ledger& ledger = status.ledger;
  const Planned::PlanCost& plan_cost = plan.plan_cost();
  ledger.objectives = {};
  ledger.platform_file = plan_cost.platform_file();
  ledger.startups += Seconds(plan.startup_seconds());
  if (!plan.has_plan_cost()) return;
  if (!status.is_planned)
    ledger.predicted = {Seconds(plan.makespan()), cost_before + plan_cost.cost(), plan_cost.risk()};
  if (plan_cost.has_deadline()) ledger.objectives.deadline = Seconds(plan_cost.deadline());
  if (plan_cost.has_max_cost()) ledger.objectives.max_cost = plan_cost.max_cost();
  if (plan_cost.has_min_reliability()) ledger.objectives.min_reliability = plan_cost.min_reliability();
  for (const Planned::Node& node : plan.nodes()) {
    if (!node.partition().empty()) continue;
    const Planned::Price& price = node.price();
    const Billing billing{Seconds(price.step_seconds()), Seconds(price.minimum_seconds())};
    if (plan_cost.tasks_pay()) {
      ledger.share_prices[node.name()] = {
          {price.per_node(), price.per_core(), price.per_gibibyte(), price.per_gpu(), price.counts_largest()},
          billing,
          node.cores()};
    } else {
      const Ledger::Holding fresh{price.hourly(), billing, status.epoch_start};
      ledger.holdings.try_emplace(status.holding_of(node.name()), fresh).first->second.end.reset();
    }
  }
}

}  // namespace weft::journal
