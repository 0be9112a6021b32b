// Submits and cancels the jobs that a run has besides its own.
#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/workflow/constraint.hpp"

namespace weft::slurm {

/// Gives the flags that every such job has, including those of the workflow that hold for all its jobs.
os::Arguments flags_of_further_job(const std::string& name, const os::Path& log,
                                   const sbatch::CommandLine& of_workflow);
/// Joins the features with the workflow's --constraint. The text is empty if neither has any.
std::string constraint_with(const Constraint& own, const sbatch::CommandLine& of_workflow);
std::string wrap_flag(const os::Arguments& command);

/// Runs sbatch as if outside this job, with these further variables.
os::Captured run_sbatch_with(os::Arguments flags, const std::vector<std::string>& variables = {});

/// Says whether sbatch may take the job once other jobs have ended, or once the controller answers.
bool is_refusal_for_now(std::string_view errors);

struct Submitted {
  /// The id is empty if the job was refused.
  std::string job_id;
  std::string refusal;
  bool is_for_now = false;

  bool is_refused() const { return job_id.empty() && !is_for_now; }
};

Submitted submit_job(const os::Arguments& flags);
void cancel_jobs(const std::vector<std::string>& job_ids);
/// The path is empty if Slurm no longer knows the job.
os::Path log_of_job(const std::string& job_id);

}  // namespace weft::slurm
