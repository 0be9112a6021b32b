// What a run shows of its branches, loops, set-ups and readings, and what the next makes of that.
#pragma once

#include <span>

#include "planner/learning/past_run.hpp"

namespace weft {

void digest_patterns(const Workflow& workflow, const RunStatus& status, PastRun& run);

/// The wall and processor time of a task that has succeeded; of a loop, the mean of its iterations.
std::pair<Seconds, Seconds> mean_iteration_of(const TaskStatus& task);

/// Each run gives the steps one course, so that branches that exclude each other still do.
void learn_patterns(std::span<const PastRun> runs, Workflow& workflow);

}  // namespace weft
