#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "weft/base/units.hpp"

// sbatch tells no plugin the id of its job, so a job that has not started is known by its batch script.
namespace weft::slurm {

/// Finds the user's waiting or running job whose script names the run folder. Throws if Slurm cannot say.
std::optional<std::string> find_job_for(const os::Path& run_folder);

std::string batch_host_of(const std::string& job_id);
/// Both values are empty if the job has no time limit.
struct JobTime {
  static JobTime of(const std::string& job_id);

  std::optional<Seconds> limit;
  std::optional<Seconds> left;
};

/// What `sbatch --test-only` says of a job.
struct Forecast {
  Seconds wait{0};
  std::string partition;
};

/// Reads what `sbatch --test-only` prints, with its times in seconds. It gives nothing for a refusal.
std::optional<Forecast> forecast_in(const std::string& answer);

/// Makes the user's jobs that wait for one job wait for its successor instead, as far as Slurm allows.
void pass_on_dependents(const std::string& job_id, const std::string& successor);

/// Gives the nodes that the job asks for by name.
std::vector<std::string> nodes_named_by(const std::string& job_id);
/// Replaces the nodes that a pending job names. With none, the job may run on any node that it does not
/// exclude. It returns false if Slurm refuses, as when the job has begun.
bool change_pin(const std::string& job_id, const std::vector<std::string>& nodes);

/// Says whether the job is running, and so is not being ended.
bool is_running(const std::string& job_id);
/// Says whether Slurm is ending the job for a reason other than its time limit.
bool is_cancelled(const std::string& job_id);

/// Says whether Slurm is ending the job only to start it again. It is false if Slurm cannot say.
bool is_being_requeued(const std::string& job_id);

/// The script is empty if Slurm no longer has the job.
std::string batch_script_of(const std::string& job_id);
bool script_names(const std::string& script, const os::Path& run_folder);

}  // namespace weft::slurm
