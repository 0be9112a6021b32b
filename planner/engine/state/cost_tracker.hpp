#pragma once

#include "planner/model/bill.hpp"

namespace weft::engine {

/// Counts what the run has spent, and knows which nodes it avoids to meet its budget or its reliability.
class CostTracker {
 public:
  CostTracker(const Costs& costs, const Plan& plan)
      : plan_cost_(plan.plan_cost.value_or(PlanCost{})),
        is_excluded_(costs.node_count()),
        is_given_back_(costs.node_count()) {
    exclude(plan_cost_.excluded);
  }

  void grow(std::size_t node_count) {
    is_excluded_.resize(node_count);
    is_given_back_.resize(node_count);
  }

  const PlanCost& plan_cost() const { return plan_cost_; }
  bool excludes(NodeId node) const { return is_excluded_[node]; }
  void exclude(const std::vector<NodeId>& nodes) {
    is_excluded_ = PerNode<bool>(is_excluded_.size());
    for (const NodeId node : nodes) is_excluded_[node] = true;
    plan_cost_.excluded = nodes;
  }

  /// What an attempt of this length adds to the bill, on one of its nodes.
  double price_of(const Node& node, const Resources& needs, Seconds length) const {
    return plan_cost_.billing_mode == BillingMode::by_task ? price_of_share(node, needs, length) : 0;
  }
  void pay(double amount) { spent_ += amount; }
  void on_node_given_back(NodeId id, const Node& node, Seconds now) {
    is_given_back_[id] = true;
    pay(node.price_per_hour() * node.billing.hours_for(now));
  }

  Account account(Seconds now) const {
    Account account{plan_cost_.billing_mode, now, spent_};
    for (const NodeId node : is_given_back_.ids()) {
      if (!is_given_back_[node]) account.held.push_back(node);
    }
    return account;
  }

 private:
  PlanCost plan_cost_;
  PerNode<bool> is_excluded_;
  PerNode<bool> is_given_back_;
  double spent_ = 0;
};

}  // namespace weft::engine
