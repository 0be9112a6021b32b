#pragma once

#include <functional>
#include <memory>

#include "weft/search/planner.hpp"

namespace weft {

struct ParetoOptions {
  /// `auto`, `mofa` or `random`.
  std::string algorithm{kAutoAlgorithm};
  double min_reliability = 0;
  /// If left out: with clouds 50,000, and fewer for a large workflow; else what takes a second or two.
  std::optional<std::uint64_t> evaluations;
  std::uint64_t seed = 1;

  // These are for a platform without clouds.
  /// It lays the tasks out on each set of nodes.
  std::string scheduler{kAutoAlgorithm};
  BillingMode billing_mode = BillingMode::until_spare;
  /// The run has all the nodes already, and pays for those that it leaves idle too.
  bool holds_all = false;
};

/// The plans that no other beats in both makespan and cost.
struct TradeOff {
  /// The fastest first. If no plan is reliable enough, the one that comes nearest.
  std::vector<Score> front;
  bool is_reliable_enough = true;
  /// By its place on the front.
  std::function<Plan(std::size_t)> plan;
};

/// With clouds, the costs must be of the classic model. They must outlive the result.
TradeOff find_trade_off(const Costs& costs, const ParetoOptions& options = {});

/// The plan of that front that the terms prefer. It may miss them.
Plan plan_within(const Costs& costs, const Objectives& objectives, ParetoOptions options = {});

/// Of a schedule on nodes. It has no terms, and shuns the nodes that the schedule leaves idle.
PlanCost plan_cost_for(const Costs& costs, const Schedule& schedule, BillingMode billing_mode,
                       bool holds_all);

}  // namespace weft
