#pragma once

#include "planner/engine/replanning/replanning.hpp"
#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

/// Copies all that a replan needs to know of the run at this moment.
ReplanInput snapshot_of(const EngineState& state, Seconds now, std::string reason);

}  // namespace weft::engine
