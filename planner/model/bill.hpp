#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A node is given back only if the run has at least this long to go.
inline constexpr Seconds kWorthGivingBack{30};

/// The state of a run's bill so far.
struct Account {
  BillingMode billing_mode = BillingMode::until_spare;
  Seconds now{0};
  /// The cost of the nodes and attempts that are no longer being paid for.
  double spent = 0;
  /// The nodes that have been paid for since time zero, and still are even if the schedule does not use them.
  std::vector<NodeId> held;
};

/// Scores a run that has only these tasks left. The schedule's times count from the account's `now`.
Score score_of(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks,
               const Account& account);
/// Scores a whole run.
Score score_of(const Costs& costs, const Schedule& schedule, const Account& account);

/// Gives the price of one attempt that is billed on its own.
inline double price_of_share(const Node& node, const Resources& needs, Seconds length) {
  return node.price_per_hour(needs) * node.billing.hours_for(length);
}

}  // namespace weft
