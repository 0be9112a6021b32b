#pragma once

#include "weft/model/bill.hpp"

namespace weft {

/// What a run has spent, and which nodes it keeps off for the sake of its terms.
class Purse {
 public:
  Purse(const Costs& costs, const Plan& plan)
      : deal_(plan.deal.value_or(Deal{})),
        is_shunned_(costs.node_count()),
        is_given_back_(costs.node_count()) {
    shun(deal_.shunned);
  }

  const Deal& deal() const { return deal_; }
  bool shuns(NodeId node) const { return is_shunned_[node]; }
  void shun(const std::vector<NodeId>& nodes) {
    is_shunned_ = PerNode<bool>(is_shunned_.size());
    for (const NodeId node : nodes) is_shunned_[node] = true;
    deal_.shunned = nodes;
  }

  /// What an attempt of this length adds to the bill, on one of its nodes.
  double price_of(const Node& node, const Resources& needs, Seconds length) const {
    return deal_.tenure == Tenure::by_task ? price_of_share(node, needs, length) : 0;
  }
  void pay(double amount) { spent_ += amount; }
  void on_node_given_back(NodeId id, const Node& node, Seconds now) {
    is_given_back_[id] = true;
    pay(node.price_per_hour() * node.billing.hours_for(now));
  }

  Account account(Seconds now) const {
    Account account{deal_.tenure, now, spent_};
    for (const NodeId node : is_given_back_.ids()) {
      if (!is_given_back_[node]) account.held.push_back(node);
    }
    return account;
  }

 private:
  Deal deal_;
  PerNode<bool> is_shunned_;
  PerNode<bool> is_given_back_;
  double spent_ = 0;
};

}  // namespace weft
