#pragma once

#include <optional>
#include <string>

#include "weft/os/files.hpp"

// sbatch tells no plugin the id of its job, so a job that has not started is known by its batch script.
namespace weft::slurm {

/// The user's waiting or running job whose script names the run folder. Throws if Slurm cannot say.
std::optional<std::string> find_job_for(const os::Path& run_folder);

std::string batch_host_of(const std::string& job_id);
/// Whether the job is running, and so is not being ended.
bool is_running(const std::string& job_id);
/// Whether Slurm is ending this run of the job only to start it again; false if it cannot say.
bool is_being_requeued(const std::string& job_id);

/// Empty if Slurm no longer has the job.
std::string batch_script_of(const std::string& job_id);
bool script_names(const std::string& script, const os::Path& run_folder);

}  // namespace weft::slurm
