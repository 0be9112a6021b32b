#pragma once

#include "runtime/coordinator/coordinator.hpp"
#include "runtime/lock/request_folder.hpp"

namespace weft {

/// Runs the coordinator on real agents and the real clock, until it is done.
void run_event_loop(Coordinator& coordinator, LiveAgents& agents, const RequestFolder& requests);

}  // namespace weft
