#pragma once

#include "weft/model/costs.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// A run of this plan that has not begun.
RunStatus status_of_plan(const Costs& costs, const Plan& plan);

}  // namespace weft
