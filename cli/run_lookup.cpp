#include "weft/cli/run_lookup.hpp"

#include "weft/cluster/commands.hpp"
#include "weft/cluster/queue.hpp"
#include "weft/journal/replay.hpp"
#include "weft/model/input_error.hpp"
#include "weft/os/host.hpp"
#include "weft/store/run_index.hpp"

namespace weft::cli {
namespace {

std::optional<RunFolder> run_of_job(const std::string& job_id) {
  if (auto run = run_index::find_job(job_id)) return run;
  if (!slurm::is_configured()) return std::nullopt;
  // Under `sbatch --wait`, the index does not hear of a job until it starts.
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

RunStatus current_status(const RunFolder& run) {
  RunStatus status = journal::read_status(run.journal());
  // Some sites mount with locks that other hosts cannot see.
  if (status.state == RunState::interrupted && status.host != os::host_name() && !status.job_id.empty() &&
      slurm::is_configured() && slurm::has_running_agents(status.job_id)) {
    return journal::read_status(run.journal(), true);
  }
  if (status.state != RunState::pending || !status.submitted || !slurm::is_configured()) return status;
  const auto job_id = slurm::find_job_for(run.path());
  status = journal::read_status(run.journal());
  if (status.state != RunState::pending) return status;
  if (job_id) {
    status.job_id = *job_id;
  } else {
    status.close(RunState::cancelled, "its job left the queue without starting the run");
  }
  return status;
}

}  // namespace weft::cli
