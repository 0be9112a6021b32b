#pragma once

#include "slurm/sizing/sizing_problem.hpp"

namespace weft::slurm {

/// Gives the time that a job must be allowed if its longest task is to end, or as much of that as any job can
/// have.
Seconds time_needed(const SizingProblem& problem, const Schedule& schedule);

/// Gives the --time of a job that `likely` takes no longer than that, within the limits. It is empty if the
/// user gave one, or if the run time is a guess and the site's default can start.
std::optional<Seconds> time_limit_for(const Candidates& candidates, const Request& request,
                                      const JobSize& size, std::optional<Seconds> likely);

/// Gives a caveat that names the limit, if a task is expected to take longer than the job can last.
std::optional<std::string> overlong_task_in(const SizingProblem& problem, const Schedule& schedule,
                                            const JobSize& size);

}  // namespace weft::slurm
