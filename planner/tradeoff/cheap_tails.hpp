#pragma once

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

// A plan with a cheap tail has its dear nodes for the wide part of the work alone. It gives them back, and
// leaves the rest to the first node, which is held to the end anyway, and to those that cost no more.
namespace weft {

/// Two at most, from one that was laid out for time alone.
std::vector<Schedule> cheap_tails_of(const Schedule& schedule, const Costs& costs);

/// The same with their predictions.
std::vector<Plan> predict_cheap_tails_of(const Plan& plan, const Costs& costs);

}  // namespace weft
