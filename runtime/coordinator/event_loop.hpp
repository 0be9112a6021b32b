#pragma once

#include "runtime/coordinator/coordinator.hpp"

namespace weft {

/// Runs the coordinator on real agents and the real clock, until it is done.
void run_event_loop(Coordinator& coordinator, LiveAgents& agents);

}  // namespace weft
