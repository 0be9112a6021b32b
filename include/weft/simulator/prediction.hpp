#pragma once

#include <string_view>

#include "weft/engine/commands.hpp"
#include "weft/search/planner.hpp"

namespace weft {

/// The policy of a run with this algorithm, unless the run is told to keep to its plan.
inline Policy policy_for(std::string_view algorithm) {
  return algorithm == "fifo" ? Policy::fifo : Policy::adaptive;
}

/// How many plans `weft simulate` tries. A search that is limited by the clock would give another plan each
/// time.
inline std::uint64_t repeatable_evaluations(const Workflow& workflow) {
  return std::min<std::uint64_t>(2000, 500'000 / workflow.tasks.size());
}

/// Makes a plan. Under the real model, its times are then those of a simulated run with shared links, and it
/// has a range and a basis.
Plan predict(const Costs& costs, const PlanOptions& options = {});

}  // namespace weft
