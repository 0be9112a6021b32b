#pragma once

#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {

/// Plans the rest of an elastic run, and the jobs for it. Of the plans that end nearly as soon as any, it
/// takes the one that holds least.
ReplanResult plan_the_rest_with_jobs(const ReplanInput& input);

/// The same for a run that has not begun.
ReplanResult plan_with_jobs(const Costs& costs, const JobKinds& kinds);

}  // namespace weft::engine
