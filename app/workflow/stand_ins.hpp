#pragma once

#include "base/os/files.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// Makes another tool's workflow runnable: each task computes for its run time, and writes node-local files
/// of its outputs' sizes, both multiplied by `scale`.
void replace_with_stand_ins(Workflow& workflow, double scale, const os::Path& weft_program);

struct StandInOutput {
  os::Path file;
  Bytes size;
};

/// Does the work of one such task. `time` is how long it takes at speed 1.
void run_stand_in(Seconds time, const std::vector<StandInOutput>& outputs);

}  // namespace weft::app
