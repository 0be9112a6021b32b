#pragma once

#include <optional>

#include "weft/cli/run_options.hpp"
#include "weft/cluster/batch_job.hpp"
#include "weft/store/run_folder.hpp"

// What `sbatch --dag` and `weft submit` do before and after sbatch itself.
namespace weft::cli {

struct Submission {
  slurm::BatchJob job;
  /// Empty under --test-only.
  std::optional<RunFolder> run;
};

/// Checks and plans the workflow, tells the user, and creates its run. Throws an InputError to refuse it.
Submission prepare_submission(const std::string& workflow_path, const RunOptions& options,
                              const slurm::Request& request, bool through_plugin);

/// Notes the run's job, or discards the run if Slurm has no job for it.
void settle_submission(const RunFolder& run);

}  // namespace weft::cli
