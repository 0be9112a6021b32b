#pragma once

#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"

namespace weft {

/// Why the task must not run with these outputs, or nothing: one holds the workflow or weft's own folders, or
/// is a file of the user's that its command appends to. `protected_paths` are written like a workflow's.
std::string refusal_for_outputs(TaskResults& results, TaskId task,
                                const std::vector<std::string>& protected_paths);
/// Throws a FileError for each refusal that is known before the run starts. With `runs_all`, also for the
/// tasks that a resume would let stand.
void require_safe_to_run(const Resumption& start, bool runs_all,
                         const std::vector<std::string>& protected_paths);

}  // namespace weft
