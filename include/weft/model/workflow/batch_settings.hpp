#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/workflow/checkpoint.hpp"
#include "weft/model/workflow/job_shape.hpp"

namespace weft {

/// What --export lets a script see of the submitter's environment. The wire format has these numbers.
enum class Export : std::uint8_t {
  all,
  /// It gets the variables of a login shell, and those that it names.
  named,
  /// It gets only Slurm's and weft's variables.
  nothing,
};

/// A batch script, and the settings in its #SBATCH lines.
struct BatchSettings {
  /// The script as it was when the workflow was read, and its path, which is absolute.
  std::shared_ptr<const std::string> text;
  std::string path;
  /// The word of the task's command that names the script.
  std::string path_in_command;
  /// The script runs with each `$(name)` replaced by its value.
  std::vector<std::pair<std::string, std::string>> macros;
  JobShape shape;
  Export exports = Export::all;
  std::vector<std::string> exported_names;
  /// What its --signal sends.
  Checkpoint time_warning;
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
  std::vector<std::string> partitions;
  /// These apply only if the task is a Slurm job of its own.
  std::vector<std::string> job_flags;
  /// For a job array, the values of SLURM_ARRAY_TASK_ID.
  std::vector<std::string> indices;
  /// How many of the array's tasks may run at once.
  std::optional<int> most_at_once;
};

}  // namespace weft
