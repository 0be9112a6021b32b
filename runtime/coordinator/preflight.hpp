#pragma once

#include <functional>

#include "base/os/files.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

// The checks that must pass before a run's first task starts.
namespace weft {

/// Gives an error for the first few inputs that no task writes and that are missing from `folder`. If
/// `is_needed` is given, only those inputs count.
std::vector<FileError> find_missing_inputs(const Workflow& workflow, const os::Path& folder,
                                           const std::function<bool(FileId)>& is_needed = {});

/// Refuses a format that has no commands.
void require_supported(const Workflow& workflow);

}  // namespace weft
