#pragma once

#include "planner/schedulers/paths.hpp"
#include "weft/model/costs.hpp"

namespace weft {

/// Above this many tasks, critical_paths follows lengths computed once instead of updating them.
inline constexpr std::size_t kExactPathsUpTo = 10'000;

/// The longest path by mean costs, then the longest among the remaining tasks, and so on.
Paths critical_paths(const Costs& costs);

/// CEFT's constrained critical paths (Khan, 2012). It visits the critical paths round-robin, and each visit
/// makes one group from the ready tasks at the front of the path.
Paths constrained_critical_paths(const Costs& costs);

}  // namespace weft
