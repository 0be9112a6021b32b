#include "app/run/earlier_jobs.hpp"

#include <thread>

#include "slurm/commands/own_jobs.hpp"
#include "slurm/commands/task_job.hpp"

namespace weft::app {

namespace {

/// A copy of a run folder has the original's job ids in its journal.
bool belongs_to_another_run(const std::string& job_id, const RunFolder& run) {
  const os::Path logs = slurm::log_of_job(job_id).parent_path();
  std::error_code gone;
  return std::filesystem::exists(logs, gone) && !std::filesystem::equivalent(logs, run.logs(), gone);
}

}  // namespace

void end_earlier_jobs(const RunFolder& run, const RunStatus& status,
                      const std::function<void()>& between_polls) {
  // A job that the journal does not list stops by itself once its order file is gone.
  os::remove_tree(run.jobs());
  std::vector<std::string> ids(status.unended_jobs.begin(), status.unended_jobs.end());
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    const AttemptStatus* const last = task.last_attempt();
    if (last != nullptr && last->is_job && !last->job_id.empty() &&
        (!last->end || last->outcome == Outcome::stopped))
      ids.push_back(last->job_id);
  }
  for (bool is_first = true; !ids.empty(); is_first = false) {
    between_polls();
    slurm::OwnJobs jobs = slurm::own_jobs();
    std::erase_if(ids, [&](const std::string& id) { return jobs[id].has_ended(); });
    if (is_first) {
      std::erase_if(ids, [&](const std::string& id) { return belongs_to_another_run(id, run); });
      slurm::cancel_jobs(ids);
    }
    if (!ids.empty()) std::this_thread::sleep_for(std::chrono::seconds(2));
  }
}

}  // namespace weft::app
