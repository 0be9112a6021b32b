#pragma once

#include <map>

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
  /// Where its script names none.
  std::vector<std::string> partitions;
  /// Empty if Slurm is to choose.
  std::vector<std::string> nodes;
  os::Path log;
  os::Arguments command;

  /// For sbatch, with those of the workflow's own that hold for all its jobs.
  os::Arguments flags(const sbatch::CommandLine& of_workflow) const;
  /// Its script says where it may run in a way that a plan knows nothing of.
  bool places_itself() const;
};

struct Submitted {
  /// Empty if it was refused.
  std::string job_id;
  std::string refusal;
  /// It may be taken once other jobs have ended, or once the controller answers.
  bool is_for_now = false;
};

Submitted submit_task_job(const os::Arguments& flags);
/// How long it would wait if it were submitted now; empty if Slurm cannot say.
std::optional<Seconds> wait_of(os::Arguments flags);
/// Until the first of the jobs there reaches its time limit. Zero if the user can see none.
Seconds time_until_room_on(const std::string& node);
/// False if Slurm refuses, as when the job has begun.
bool drop_pin(const std::string& job_id);
/// Of the user's jobs that Slurm still knows, as in PENDING.
std::map<std::string, std::string> job_states();
bool is_final_state(std::string_view state);
void cancel_jobs(const std::vector<std::string>& job_ids);
/// Empty if Slurm no longer knows the job.
os::Path log_of_task_job(const std::string& job_id);

}  // namespace weft::slurm
