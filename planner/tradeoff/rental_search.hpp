#pragma once

#include "planner/tradeoff/rental.hpp"
#include "planner/tradeoff/search_space.hpp"

namespace weft {

/// The search of `auto` with clouds. It covers the front with list schedules, and then improves them by
/// crossover and mutation.
void search_rentals(Rental& rental, const Effort& effort, Front& front);

}  // namespace weft
