#pragma once

#include <vector>

#include "planner/engine/elastic/job_drafts.hpp"
#include "planner/engine/elastic/planned_job.hpp"

namespace weft::engine {

/// Makes jobs of the drafts. It cuts a draft where it is idle, or where its tasks come to need another size,
/// if that saves more than waiting for another job may cost. The new jobs have no nodes yet.
std::vector<PlannedJob> cut_into_jobs(const JobProblem& problem, const JobDrafts& drafts,
                                      const Schedule& schedule);

}  // namespace weft::engine
