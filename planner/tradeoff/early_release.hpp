#pragma once

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

// An early-release schedule uses the expensive nodes only for the highly parallel part of the work, and then
// releases them. The rest runs on the first node, which is held to the end anyway, and on nodes that cost no
// more.
namespace weft {

/// Derives at most two such schedules from one that was made for the shortest makespan.
std::vector<Schedule> early_release_schedules(const Schedule& schedule, const Costs& costs);

/// Does the same, and adds a prediction to each.
std::vector<Plan> predict_early_releases(const Plan& plan, const Costs& costs);

}  // namespace weft
