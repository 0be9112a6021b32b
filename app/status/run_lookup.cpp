#include "app/status/run_lookup.hpp"

#include <thread>

#include "app/status/waiting_jobs.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/queue.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

std::optional<RunFolder> run_of_job(const std::string& job_id) {
  if (auto run = run_index::find_job(job_id)) return run;
  if (!slurm::is_configured()) return std::nullopt;
  // Under `sbatch --wait`, the index does not list a job until it starts.
  const std::string script = slurm::batch_script_of(job_id);
  for (const RunFolder& run : run_index::recent_runs()) {
    if (slurm::script_names(script, run.path())) return run;
  }
  return std::nullopt;
}

}  // namespace

RunFolder find_run(const std::string& typed) {
  if (typed.empty()) {
    if (const auto run = run_index::latest_started_here()) return *run;
    throw InputError("no run was started from this folder; name a run folder or a job id");
  }
  if (RunFolder run(typed); run.holds_run()) return run;
  if (RunFolder run(os::Path(kRunsFolder) / typed); run.holds_run()) return run;
  if (typed.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError("'" + typed + "' is neither a run folder nor a job id");
  }
  if (const auto run = run_of_job(typed)) return *run;
  throw InputError("no run is known for job " + typed + "; name its run folder");
}

bool is_run(const std::string& typed) {
  return RunFolder(typed).holds_run() || RunFolder(os::Path(kRunsFolder) / typed).holds_run() ||
         typed.find_first_not_of("0123456789") == std::string::npos;
}

RunStatus journalled_status(const RunFolder& run) {
  RunStatus status = journal::read(run.journal());
  if (status.state == RunState::running && status.started)
    status.elapsed = std::max<Seconds>(status.elapsed, std::chrono::system_clock::now() - *status.started);
  return status;
}

RunStatus current_status(const RunFolder& run) {
  // The lock is checked before and after, so that a coordinator that ends or starts meanwhile is not taken
  // for dead.
  const bool was_held = RunLock::is_held(run.locks());
  RunStatus status = journalled_status(run);
  const bool is_held = was_held || RunLock::is_held(run.locks());
  if (has_ended(status.state) || (status.state == RunState::running && is_held)) return status;

  // A job that is still there will go on with its run.
  const bool asks_slurm = status.submitted && slurm::is_configured();
  const auto job_id = asks_slurm ? slurm::find_job_for(run.path()) : std::nullopt;
  if (job_id) {
    status.job_id = *job_id;
    return status;
  }
  const int epoch = status.epoch;
  status = journal::read(run.journal());
  if (has_ended(status.state) || status.epoch > epoch) return status;
  if (status.state == RunState::running) {
    status.close(RunState::interrupted, "its coordinator on " + status.host + " ended without a word");
  } else if (status.name.empty() && !is_held) {
    status.name = run.path().filename();
    status.close(RunState::interrupted, "its journal is empty");
  } else if (asks_slurm && !is_held) {
    status.close(RunState::cancelled, status.epoch == 0 ? "its job left the queue without starting the run"
                                                        : "the job that was to go on with it left the queue");
  }
  return status;
}

RunStatus status_with_waiting_jobs(const RunFolder& run) {
  RunStatus status = current_status(run);
  note_waiting_jobs(status, jobs_if_any_wait(status, RunLock::is_held(run.locks())));
  return status;
}

RunStatus watch_run(const RunFolder& run, const std::function<bool(const RunStatus&)>& on_status) {
  RunStatus status = current_status(run);
  slurm::OwnJobs jobs = jobs_if_any_wait(status, RunLock::is_held(run.locks()));
  note_waiting_jobs(status, jobs);
  Seconds read_time{0};
  const os::Stopwatch since_start;
  for (os::Stopwatch since_query; !has_ended(status.state);) {
    if (!on_status(status)) break;
    // A long journal is read less often.
    std::this_thread::sleep_for(std::max(Seconds{0.5}, read_time * 10));
    const os::Stopwatch watch;
    RunStatus next = journalled_status(run);
    read_time = watch.elapsed();
    // The journal names a job only once it has begun.
    if (next.epoch == status.epoch && status.wait_of(status.job_id) != nullptr) next.job_id = status.job_id;
    // The longer the watch lasts, the less often it asks Slurm.
    const Seconds between_queries = std::clamp(since_start.elapsed() / 4, Seconds{10}, Seconds{60});
    if (!has_ended(next.state) && since_query.elapsed() >= between_queries) {
      jobs = jobs_if_any_wait(next, RunLock::is_held(run.locks()));
      // A job that still waits will go on with the run, so Slurm need not be asked again.
      if (!jobs[next.job_id].is_pending()) next = current_status(run);
      since_query.restart();
    }
    if (next.epoch != status.epoch) jobs.clear();
    status = std::move(next);
    note_waiting_jobs(status, jobs);
  }
  return status;
}

}  // namespace weft::app
