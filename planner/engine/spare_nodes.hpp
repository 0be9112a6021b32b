#pragma once

#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

/// The nodes that the rest of the plan has no use for. There are none if the run is about to end anyway.
std::vector<NodeId> find_spare_nodes(const EngineState& state, Seconds now);

}  // namespace weft::engine
