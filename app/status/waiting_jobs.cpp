#include "app/status/waiting_jobs.hpp"

#include <algorithm>

#include "slurm/commands/commands.hpp"
#include "slurm/commands/pending_reason.hpp"

namespace weft::app {

slurm::OwnJobs jobs_if_any_wait(const RunStatus& status, bool has_coordinator) try {
  if (!status.submitted || has_ended(status.state)) return {};
  const bool may_wait = status.state == RunState::pending || !has_coordinator ||
                        std::ranges::any_of(status.tasks, &TaskStatus::waits_for_its_job) ||
                        std::ranges::any_of(status.allocations, &AllocationStatus::is_queued);
  return may_wait && slurm::is_configured() ? slurm::own_jobs() : slurm::OwnJobs{};
} catch (const std::runtime_error&) {
  return {};
}

void note_waiting_jobs(RunStatus& status, const slurm::OwnJobs& jobs) {
  if (has_ended(status.state) || jobs.empty()) return;
  const auto note = [&](const std::string& id) {
    const auto found = jobs.find(id);
    if (found == jobs.end() || !found->second.is_pending()) return false;
    const slurm::OwnJob& job = found->second;
    status.waiting_jobs[id] = {job.reason, std::string(slurm::PendingReason::of(job.reason).explanation),
                               job.start};
    return true;
  };
  // The journal does not know of a requeue that left the coordinator no time to write.
  if (note(status.job_id)) status.state = RunState::pending;
  for (const TaskStatus& task : status.tasks) {
    if (task.waits_for_its_job()) note(task.attempts.back().job_id);
  }
  for (const AllocationStatus& job : status.allocations) {
    if (job.is_queued()) note(job.job_id);
  }
}

}  // namespace weft::app
