#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft::journal {

/// The plan must list the platform's nodes already. The objectives are the user's, for the whole run.
void add_plan_cost(Planned& plan, const Platform& platform, const PlanCost& plan_cost,
                   const Objectives& objectives, const std::string& platform_file);
/// Call this before the status takes the plan's tasks.
void apply_plan_cost(const Planned& plan, double cost_before, RunStatus& status);

}  // namespace weft::journal
