#include "weft/journal/deals.hpp"

namespace weft::journal {

void add_deal(Planned& plan, const Platform& platform, const Deal& deal, const Terms& terms,
              const std::string& platform_file) {
  Planned::Deal& entry = *plan.mutable_deal();
  entry.set_platform_file(platform_file);
  entry.set_cost(deal.score.cost);
  entry.set_risk(deal.score.risk);
  entry.set_tasks_pay(deal.tenure == Tenure::by_task);
  if (terms.deadline) entry.set_deadline(terms.deadline->count());
  if (terms.max_cost) entry.set_max_cost(*terms.max_cost);
  if (terms.min_reliability) entry.set_min_reliability(*terms.min_reliability);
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

void apply_deal(const Planned& plan, double cost_before, RunStatus& status) {
  Ledger& ledger = status.ledger;
  const Planned::Deal& deal = plan.deal();
  ledger.terms = {};
  ledger.platform_file = deal.platform_file();
  ledger.startups += Seconds(plan.startup_seconds());
  if (!plan.has_deal()) return;
  if (!status.is_planned)
    ledger.predicted = {Seconds(plan.makespan()), cost_before + deal.cost(), deal.risk()};
  if (deal.has_deadline()) ledger.terms.deadline = Seconds(deal.deadline());
  if (deal.has_max_cost()) ledger.terms.max_cost = deal.max_cost();
  if (deal.has_min_reliability()) ledger.terms.min_reliability = deal.min_reliability();
  for (const Planned::Node& node : plan.nodes()) {
    const Planned::Price& price = node.price();
    const Billing billing{Seconds(price.step_seconds()), Seconds(price.minimum_seconds())};
    if (deal.tasks_pay()) {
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
