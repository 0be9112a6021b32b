#pragma once

#include "runtime/capture/capture.pb.h"
#include "weft/model/workflow.hpp"

namespace weft::capture {

/// Gives the step for jobs of this kind, under the driver's step. Throws an InputError for a bad flag.
Step step_for(const Kind& kind, const Step& driver);

/// Kinds with equal keys share a step, which has this for its `file_hash`.
std::size_t key_of(const Kind& kind, const Step& driver);

}  // namespace weft::capture
