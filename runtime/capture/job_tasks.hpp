#pragma once

#include "runtime/capture/capture_log.hpp"
#include "runtime/capture/job_wiring.hpp"

namespace weft::capture {

/// Adds a task for each job that `tasks` does not have yet. That lists the jobs' tasks by their places.
void add_tasks(const CapturedJobs& jobs, TaskId driver, JobWiring& wiring, std::vector<TaskId>& tasks);

/// Gives the state of the task of a job that has ended.
TaskState task_state_of(const Progress& job);

/// Adds the jobs of each driver's latest start, if `counts` says so. Gives the states of those that have
/// ended.
std::map<TaskId, TaskState> restore_jobs(const CaptureLog& log, Workflow& whole, const Admit& admit,
                                         const std::function<bool(TaskId, const CapturedJobs&)>& counts);

}  // namespace weft::capture
