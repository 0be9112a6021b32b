#pragma once

#include "runtime/store/run_folder.hpp"
#include "weft/formats/formats.hpp"

namespace weft {

/// Saves what every later job of the run must read the workflow with. It replaces what was saved before.
void save_settings(const RunFolder& run, const WorkflowSettings& settings);
/// A run that has saved none has the usual settings.
WorkflowSettings load_settings(const RunFolder& run);

}  // namespace weft
