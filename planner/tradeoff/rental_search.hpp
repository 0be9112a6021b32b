#pragma once

#include "planner/tradeoff/choices.hpp"
#include "planner/tradeoff/rental.hpp"

namespace weft {

/// What `auto` does with clouds: list schedules across the trade-off, and then small changes to the front's
/// plans.
void search_rentals(Rental& rental, const Effort& effort, Front& front);

}  // namespace weft
