#pragma once

#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {

/// Plans the rest of an elastic run, and the jobs for it. It takes the plan that ends first, unless
/// one with fewer nodes is nearly as quick and holds much less.
ReplanResult plan_the_rest_with_jobs(const ReplanInput& input);

/// The same for a run that has not begun.
ReplanResult plan_with_jobs(const Costs& costs, const JobKinds& kinds);

}  // namespace weft::engine
