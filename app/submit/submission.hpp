#pragma once

#include <optional>

#include "app/config/weft_arguments.hpp"
#include "app/run/locked_run.hpp"
#include "runtime/store/run_folder.hpp"
#include "slurm/sizing/batch_job.hpp"

// These functions do what `sbatch --dag` and `weft submit` need before and after sbatch itself.
namespace weft::app {

struct Submission {
  slurm::BatchJob job;
  /// There is no run under --test-only.
  std::optional<RunFolder> run;
};

/// Says who hands the batch script to sbatch.
enum class Submitter : std::uint8_t { spank_plugin, weft };

/// Checks and plans the workflow, tells the user, and creates or renews its run. It gives nothing if all is
/// up to date. Throws an InputError to refuse the workflow.
std::optional<Submission> prepare_submission(SubmittedWorkflow submitted, Submitter submitter,
                                             Observer& observer);

/// How a job that continues a run differs from the first one.
struct Successor {
  os::Arguments sbatch_flags;
  /// The job before ran out of time, so this one gets at least this much, unless the user gave --time.
  std::optional<Seconds> least_time;
};

/// A run that has begun goes on, even if it can no longer keep to its objectives or its saved plan.
Submission prepare_successor(LockedRun& run, const SubmittedWorkflow& submitted, const Successor& successor,
                             Observer& observer);

/// Runs sbatch, which shares this process's output streams, and gives how it ended.
os::Exit run_sbatch(const Submission& submission, os::Arguments flags,
                    const std::vector<std::string>& environment, Observer& observer);

/// Notes the run's job, or discards a new run if Slurm has no job for it.
void confirm_submission(const RunFolder& run);

/// Waits for the run's end, as `sbatch --wait` waits only for its first job. It gives false if the run
/// succeeds or was discarded.
bool fails_in_the_end(const RunFolder& run);

}  // namespace weft::app
