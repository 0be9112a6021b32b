#pragma once

#include "planner/tradeoff/choices.hpp"

namespace weft::bench {

/// Runs pagmo's NSGA-II with its usual settings. The front gets every plan that it tries, not just its last
/// population.
void search_by_nsga2(Choices& choices, const Effort& effort, Front& front);

}  // namespace weft::bench
