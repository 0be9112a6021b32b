#pragma once

#include <functional>

#include "base/os/files.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

// What must hold before a run's first task starts.
namespace weft {

/// The first few inputs that no task writes and that are not in `folder` now.
/// Only those for which `is_needed` holds, if that is given.
std::vector<FileError> find_missing_inputs(const Workflow& workflow, const os::Path& folder,
                                           const std::function<bool(FileId)>& is_needed = {});

/// Gives the inputs that no task writes the sizes that they have now.
void measure_inputs(Workflow& workflow, const os::Path& folder, FileId first = {});

/// Refuses a format that has no commands.
void require_supported(const Workflow& workflow);

}  // namespace weft
