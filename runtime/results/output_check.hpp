#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// How the outputs of a task's success are now.
struct OutputCheck {
  /// Why the task must run again in any case. Empty if it need not.
  std::string fault;
  /// Outputs that are gone as they were meant to go, and are made again only if they are needed: temp and
  /// node-local files, and those that another task has written over.
  std::vector<FileId> lost;
};

/// Whether a node-local output of this result is in the run's folder of saved files.
using IsSaved = std::function<bool(const File&, const results::Result&)>;

/// With `is_past`, later iterations of a loop have followed it.
OutputCheck check_outputs(TaskResults& results, TaskId task, const results::Result& result,
                          const IsSaved& is_saved, bool is_past);
/// Whether a loop or an update that was cut short still has all that it left.
bool has_its_files(const Disk& disk, const results::Result& result);

}  // namespace weft
