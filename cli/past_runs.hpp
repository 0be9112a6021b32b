#pragma once

#include "weft/cli/input_files.hpp"
#include "weft/learning/past_run.hpp"

namespace weft::cli {

/// Gives the workflow what its earlier runs measured. If it `will_run`, its inputs are measured in any case.
void recall_history(WorkflowFile& file, bool will_run);

/// A run stands even if what it measured cannot be kept.
void keep_history(const WorkflowFile& file, const PastRun& run);

}  // namespace weft::cli
