#pragma once

#include <array>

#include "cli/flags/flags.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::cli {

/// --deadline, --max-cost and --min-reliability as typed; empty where not given.
struct ObjectiveFlags {
  std::string deadline;
  std::string max_cost;
  std::string min_reliability;

  void declare_objectives(Flags& flags);
  /// Over those of the run so far; `none` lifts one. Throws an InputError for a bad value.
  Objectives objectives(Objectives earlier = {}) const;
};

inline constexpr std::array kObjectiveFlags{"deadline", "max-cost", "min-reliability"};

/// An unset shell variable must not lift a limit.
void refuse_empty_objectives(Flags& flags);

/// How a plan's nodes would be paid for.
struct Payment {
  BillingMode billing_mode = BillingMode::until_spare;
  bool holds_all = false;
};

/// Empty if every node has a price.
std::string price_caveat(const Platform& platform);
/// So that terms and fronts mean something where no node has a price.
void price_by_core_hours_if_free(Platform& platform);

/// A prediction, of the plan that the terms prefer if there are any. It may miss them.
Plan plan_for(const Costs& costs, const PlanOptions& options, const Objectives& objectives,
              Payment payment = {});

/// Throws an InputError if it is for another workflow or other nodes.
void require_plan_fits(const SavedPlan& plan, const Workflow& workflow, const Platform& platform);

/// Throws an InputError that shows the plan as the nearest, unless it meets its terms.
void require_objectives_met(const Costs& costs, const Plan& plan);

}  // namespace weft::cli
