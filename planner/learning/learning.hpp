#pragma once

#include <span>

#include "planner/learning/past_run.hpp"

namespace weft {

/// Replaces the estimates and output sizes of the steps that these runs have measured. The runs come newest
/// first. The workflow's external inputs must already have their sizes.
void learn_from(std::span<const PastRun> runs, Workflow& workflow);

}  // namespace weft
