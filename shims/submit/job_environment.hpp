#pragma once

#include "runtime/capture/capture.pb.h"

namespace weft::shims {

/// Gives the job the variables that the value of --export says, apart from those that describe the submitting
/// job.
void set_environment(const std::string& exports, capture::Submission& job);

}  // namespace weft::shims
