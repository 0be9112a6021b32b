#pragma once

#include <span>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A node is given back only if the run has this long to go.
inline constexpr Seconds kWorthGivingBack{30};

/// Where a run's bill stands.
struct Account {
  BillingMode billing_mode = BillingMode::until_spare;
  Seconds now{0};
  /// For nodes and attempts that are no longer paid for.
  double spent = 0;
  /// The nodes that are paid for even if the schedule has no use for them. They have been since time zero.
  std::vector<NodeId> held;
};

/// Of a run that has only these tasks left. The schedule's times count from the account's.
Score score_of(const Costs& costs, const Schedule& schedule, std::span<const TaskId> tasks,
               const Account& account);
/// Of a whole run.
Score score_of(const Costs& costs, const Schedule& schedule, const Account& account);

/// Of one attempt that is paid for by itself.
inline double price_of_share(const Node& node, const Resources& needs, Seconds length) {
  return node.price_per_hour(needs) * node.billing.hours_for(length);
}

}  // namespace weft
