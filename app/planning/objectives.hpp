#pragma once

#include "weft/simulator/prediction.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::app {

/// How a plan's nodes would be paid for.
struct Payment {
  BillingMode billing_mode = BillingMode::until_spare;
  /// The run already has all the nodes, and pays for the idle ones too.
  bool holds_all = false;
};

/// Gives a sentence for the user, or nothing if every node has a price.
std::string price_caveat(const Platform& platform);
/// Costs mean nothing where no node has a price, so this counts core-hours there.
void price_by_core_hours_if_free(Platform& platform);

/// Gives the plan that the objectives prefer, with its prediction. The plan may miss them.
Plan plan_for(const Costs& costs, const PlanOptions& options, const Objectives& objectives,
              Payment payment = {});
/// Throws an InputError if the plan is for another workflow or for other nodes.
void require_plan_fits(const SavedPlan& plan, const Workflow& workflow, const Platform& platform);
/// If the plan misses its objectives, this throws an InputError that shows it as the nearest one.
void require_objectives_met(const Costs& costs, const Plan& plan);

}  // namespace weft::app
