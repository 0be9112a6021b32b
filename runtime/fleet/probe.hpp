#pragma once

#include "runtime/fleet/fleet.hpp"
#include "weft/model/platform.hpp"

// Has the agents measure their nodes. A node that is lost meanwhile keeps the values that it had.
namespace weft {

/// Waits for one message from each of these agents. A node that is lost gives none.
std::vector<AgentReport> await_answers(Fleet& fleet, std::vector<NodeId> asked);

/// Lowers each node's cores and memory to what its agent reported, and adds its topology.
void apply_hellos(const Fleet& fleet, Platform& platform);

/// Measures all nodes at once, each with all its cores busy.
void measure_speeds(Fleet& fleet, Platform& platform);
// These two are for agents that share one machine, where the first measures for all. A quick measurement
// takes milliseconds.
std::optional<double> measure_shared_speed(Fleet& fleet, int threads, bool quick);
std::optional<Connection> measure_shared_link(Fleet& fleet, bool quick);

/// Measures each node against its two neighbours in a ring, so the cost grows with the nodes and not with
/// their pairs. A node's interface is the better of its two links, or empty if it reached neither. It also
/// sets the platform's processor time for a transfer.
PerNode<std::optional<Connection>> measure_interfaces(Fleet& fleet, Platform& platform);

}  // namespace weft
