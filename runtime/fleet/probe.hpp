#pragma once

#include "runtime/fleet/fleet.hpp"
#include "weft/model/platform.hpp"

// Has the agents measure their nodes. One that is lost meanwhile stays as it was thought to be.
namespace weft {

/// Lowers each node's cores and memory to what its agent reported, and adds its topology.
void apply_hellos(const Fleet& fleet, Platform& platform);

/// All nodes at once, each with all its cores busy.
void measure_speeds(Fleet& fleet, Platform& platform);
// For agents that share one machine: the first measures for all. A quick look takes milliseconds.
std::optional<double> measure_shared_speed(Fleet& fleet, int threads, bool quick);
std::optional<Connection> measure_shared_link(Fleet& fleet, bool quick);

/// Each node with its two neighbours in a ring, so the cost grows with the nodes and not their pairs.
/// A node's interface is the better of its two links; it is empty if it reached neither. It also gives the
/// platform the cost of a transfer in processor time.
PerNode<std::optional<Connection>> measure_interfaces(Fleet& fleet, Platform& platform);

}  // namespace weft
