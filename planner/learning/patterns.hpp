// Records what a run shows about its branches, loops, set-ups and expansions, and applies that to later runs.
#pragma once

#include <span>

#include "planner/learning/past_run.hpp"

namespace weft {

void digest_patterns(const Workflow& workflow, const RunStatus& status, PastRun& run);

/// The wall time and CPU time of a task that has succeeded. For a loop, they are the means over its
/// iterations.
std::pair<Seconds, Seconds> mean_iteration_of(const TaskStatus& task);

/// Each past run gives every step one scenario, so that branches that exclude each other still do.
void learn_patterns(std::span<const PastRun> runs, Workflow& workflow);

}  // namespace weft
