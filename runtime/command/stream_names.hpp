#pragma once

#include <string>
#include <unordered_map>

#include "weft/model/workflow.hpp"

namespace weft {

/// Keeps tasks from overwriting each other's files for `#SBATCH -o` and `-e`.
class StreamNames {
 public:
  /// It takes the whole workflow, so that a resume gives the same names. That must outlive it.
  StreamNames(const Workflow& whole, bool tasks_are_jobs);

  /// Gives sbatch's pattern with the task's name added, if another task would write the same file.
  std::string own_pattern(TaskId task, const std::string& pattern) const;

 private:
  /// Fills in what the task alone decides.
  std::string file_of(TaskId task, const std::string& pattern) const;

  const Workflow* whole_;
  bool tasks_are_jobs_;
  std::unordered_map<std::string, int> writer_counts_;
};

}  // namespace weft
