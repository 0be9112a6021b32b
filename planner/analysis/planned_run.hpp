#pragma once

#include "weft/model/costs.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// The status of a run of this plan that has not begun, so that the views of a run can show a plan.
RunStatus status_of_plan(const Costs& costs, const Plan& plan);

}  // namespace weft
