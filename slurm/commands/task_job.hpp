#pragma once

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/workflow.hpp"

// The Slurm jobs of tasks under --dag-mode=jobs.
namespace weft::slurm {

struct TaskJob {
  const Step* step = nullptr;
  std::string name;
  Bytes memory;
  std::optional<Seconds> time_limit;
  /// These count if the task's script names none. With none here either, the site chooses.
  std::vector<std::string> partitions;
  /// The list is empty if Slurm is to choose.
  std::vector<std::string> nodes;
  os::Path log;
  os::Arguments command;

  /// Gives the flags for sbatch, including those of the workflow that hold for all its jobs.
  os::Arguments flags(const sbatch::CommandLine& of_workflow) const;
  /// The task's script limits its nodes in a way that the plan does not know of.
  bool places_itself() const;
};

struct Submitted {
  /// The id is empty if the job was refused.
  std::string job_id;
  std::string refusal;
  /// It may be taken once other jobs have ended, or once the controller answers.
  bool is_for_now = false;

  bool is_refused() const { return job_id.empty() && !is_for_now; }
};

Submitted submit_task_job(const os::Arguments& flags);
/// Gives the time until the first job there reaches its limit, or zero if the user can see no job there.
Seconds time_until_room_on(const std::string& node);
void cancel_jobs(const std::vector<std::string>& job_ids);
/// The path is empty if Slurm no longer knows the job.
os::Path log_of_task_job(const std::string& job_id);

}  // namespace weft::slurm
