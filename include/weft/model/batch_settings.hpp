#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// What a batch script's #SBATCH lines say besides its needs.
struct BatchSettings {
  /// How many copies an srun starts, over all its nodes, and the cores of each.
  int ranks = 1;
  int cores_per_rank = 1;
  std::string job_name;
  /// As sbatch's patterns, relative to the task's folder. Empty for the run's log, and for no input.
  std::string output;
  std::string errors;
  std::string input;
  bool appends = false;
  /// The task runs more than the script, so its command sees to the script's streams, and to this time limit.
  bool is_wrapped = false;
  std::optional<Seconds> wrapped_time_limit;
  /// Only a task that is a job of its own can have these.
  std::vector<std::string> partitions;
  std::vector<std::string> job_flags;
  /// Of an array, in SLURM_ARRAY_TASK_ID.
  std::vector<std::string> indices;
  /// How many of those may run at once.
  std::optional<int> most_at_once;
};

}  // namespace weft
