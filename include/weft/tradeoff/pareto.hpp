#pragma once

#include <functional>
#include <memory>

#include "weft/search/planner.hpp"

namespace weft {

struct ParetoOptions {
  /// `auto`, `mofa` or `random`.
  std::string algorithm{kAutoAlgorithm};
  double min_reliability = 0;
  /// The default with clouds is 50,000, or fewer for a large workflow. Without clouds it is as many as take a
  /// second or two.
  std::optional<std::uint64_t> evaluations;
  std::uint64_t seed = 1;

  // These are for a platform without clouds.
  /// The algorithm that schedules the tasks on each set of nodes.
  std::string scheduler{kAutoAlgorithm};
  BillingMode billing_mode = BillingMode::until_spare;
  /// The run has all the nodes already, and pays for those that it leaves idle too.
  bool holds_all = false;
};

/// The plans that no other beats in both makespan and cost.
struct TradeOff {
  /// The fastest plan comes first. If no plan is reliable enough, this holds the most reliable one.
  std::vector<Score> front;
  bool is_reliable_enough = true;
  /// Builds the plan at a position of the front.
  std::function<Plan(std::size_t)> plan;
};

/// With clouds, the costs must use the classic model. The costs must outlive the result.
TradeOff find_trade_off(const Costs& costs, const ParetoOptions& options = {});

/// The plan on the front that suits the objectives best. It may still miss them.
Plan plan_within(const Costs& costs, const Objectives& objectives, ParetoOptions options = {});

/// Prices a schedule on the platform's own nodes. The result has no objectives, and excludes the nodes that
/// the schedule leaves idle.
PlanCost plan_cost_for(const Costs& costs, const Schedule& schedule, BillingMode billing_mode,
                       bool holds_all);

}  // namespace weft
