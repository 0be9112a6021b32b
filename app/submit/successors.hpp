#pragma once

#include "app/run/execution.hpp"

// A submitted run goes on in another job when its own can go no further.
namespace weft::cli {

struct Predecessor {
  LockedRun* run;
  /// Where the workflow was submitted from, and how.
  std::string path;
  RunOptions options;
  os::Arguments sbatch_flags;
  std::string job_id;
};

// If Slurm takes no successor, these leave the run for its user to resume.
void go_on_without_nodes(const Predecessor& job, const std::vector<std::string>& dead);
/// Unless the job made no progress, and no other would have more time.
void go_on_after_time_limit(const Predecessor& job, const Execution::TimeUp& time_up);

}  // namespace weft::cli
