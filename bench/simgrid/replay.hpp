#pragma once

#include "weft/model/costs.hpp"
#include "weft/simulator/simulation.hpp"

namespace weft::bench {

/// The makespan that SimGrid gives a run's schedule: its placement, and the order on each node and in the
/// queues of transfers. None of the run's times are passed on. The nodes must have one core each, and
/// one kind of link. A process can call it once.
Seconds replay_in_simgrid(const Costs& costs, const Simulation& run);

}  // namespace weft::bench
