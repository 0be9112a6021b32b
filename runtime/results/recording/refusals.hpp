#pragma once

#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"

namespace weft {

/// Says why the task must not run, or gives an empty string. An output may not hold the workflow or overlap a
/// protected path, and the command may not append to a file of the user's. `protected_paths` are written like
/// a workflow's paths.
std::string refusal_for_outputs(TaskResults& results, TaskId task,
                                const std::vector<std::string>& protected_paths);
/// Throws a FileError that lists the refusals that are known before the run starts. With `runs_all`, it also
/// checks the outputs of tasks that are up to date.
void require_safe_to_run(const Resumption& start, bool runs_all,
                         const std::vector<std::string>& protected_paths);

}  // namespace weft
