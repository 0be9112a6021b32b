#pragma once

#include "weft/search/planner.hpp"

namespace weft {

/// Makes a plan, and gives it the times of a simulated run. The schedulers take no account of shared links.
/// Where that matters, `auto` spends most of its time on a search that does.
Plan plan_with_shared_links(const Costs& costs, const PlanOptions& options);

}  // namespace weft
