#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// The settings in a batch script's #SBATCH lines, other than its resources.
struct BatchSettings {
  /// How many copies an srun starts over all its nodes, and how many cores each gets.
  int ranks = 1;
  int cores_per_rank = 1;
  std::string job_name;
  /// These are sbatch's file name patterns, relative to the task's folder. An empty output goes to the run's
  /// log, and an empty input means none.
  std::string output;
  std::string errors;
  std::string input;
  bool appends = false;
  /// The task runs more than the script, so its own command redirects the script's streams and enforces this
  /// time limit.
  bool is_wrapped = false;
  std::optional<Seconds> wrapped_time_limit;
  /// These apply only if the task is a Slurm job of its own.
  std::vector<std::string> partitions;
  std::vector<std::string> job_flags;
  /// For a job array, the values of SLURM_ARRAY_TASK_ID.
  std::vector<std::string> indices;
  /// How many of the array's tasks may run at once.
  std::optional<int> most_at_once;
};

}  // namespace weft
