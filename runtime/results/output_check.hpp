#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// The present state of the outputs of a task that has succeeded.
struct OutputCheck {
  /// Why the task must run again in any case, or an empty string.
  std::string fault;
  /// Outputs that are gone for a good reason, and are made again only if they are needed: temporary and
  /// node-local files, and those that another task has overwritten.
  std::vector<FileId> lost;
};

/// Whether a node-local output of this result is in the run's folder of saved files.
using IsSaved = std::function<bool(const File&, const results::Result&)>;

/// `is_past` says that later iterations of a loop have followed the task.
OutputCheck check_outputs(TaskResults& results, TaskId task, const results::Result& result,
                          const IsSaved& is_saved, bool is_past);
/// Whether the files that an interrupted loop or update left are all still there.
bool are_outputs_present(const Disk& disk, const results::Result& result);

}  // namespace weft
