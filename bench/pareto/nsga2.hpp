#pragma once

#include "planner/tradeoff/search_space.hpp"

namespace weft::bench {

/// Runs pagmo's NSGA-II with its usual settings. The front gets every plan that it tries, not just its last
/// population.
void search_by_nsga2(SearchSpace& space, const Effort& effort, Front& front);

}  // namespace weft::bench
