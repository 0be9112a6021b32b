#pragma once

#include <optional>

#include "app/run/locked_run.hpp"
#include "runtime/store/run_folder.hpp"
#include "slurm/sizing/batch_job.hpp"

// What `sbatch --dag` and `weft submit` do before and after sbatch itself.
namespace weft::cli {

struct Submission {
  slurm::BatchJob job;
  /// Empty under --test-only.
  std::optional<RunFolder> run;
};

struct SbatchFlags {
  os::Arguments of_job;
  /// A successor starts from these.
  os::Arguments of_user;
  bool through_plugin = false;
  /// The job before ran out of time, and this one is to have at least so much unless its user says.
  std::optional<Seconds> least_time;
  /// A run that has begun goes on, even if it can no longer keep to its terms or its saved plan.
  bool is_successor = false;
};

/// Checks and plans the workflow, tells the user, and creates or renews its run. Throws an InputError to
/// refuse it. Empty if all is up to date.
std::optional<Submission> prepare_submission(const std::string& workflow_path, RunOptions options,
                                             const os::Arguments& sbatch_flags, bool through_plugin);
Submission prepare_successor(LockedRun& run, const WorkflowFile& file, const RunOptions& options,
                             const SbatchFlags& flags);

/// Gives sbatch's exit status.
int run_sbatch(const Submission& submission, os::Arguments flags,
               const std::vector<std::string>& environment);

/// One of the subcommands that a job runs, with all that was said at its submission.
os::Arguments job_arguments(const std::string& subcommand, const RunOptions& options,
                            const os::Path& workflow_file, const os::Arguments& sbatch_flags);

/// Notes the run's job, or discards a new run if Slurm has no job for it.
void confirm_submission(const RunFolder& run);

/// For sbatch --wait, whose job may have handed the run on. False if the run was discarded.
bool fails_in_the_end(const RunFolder& run);

}  // namespace weft::cli
