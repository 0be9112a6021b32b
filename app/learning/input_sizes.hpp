#pragma once

#include "base/os/files.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// Gives each input that no task writes its size, and each file its compression, from `first` on.
void measure_inputs(Workflow& workflow, const os::Path& folder, FileId first = {});

}  // namespace weft::app
