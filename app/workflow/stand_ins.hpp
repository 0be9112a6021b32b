#pragma once

#include "weft/model/workflow.hpp"

namespace weft::cli {

/// Makes another tool's workflow runnable: each task computes for its run time, and writes node-local files
/// of its outputs' sizes, both times `scale`.
void replace_with_stand_ins(Workflow& workflow, double scale);

}  // namespace weft::cli
