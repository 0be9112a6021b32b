#pragma once

#include "runtime/fleet/fleet.hpp"

namespace weft {

/// Some nodes that a run cannot use as they are, all for the same kind of reason.
struct Unreachable {
  std::vector<std::string> nodes;
  /// This gives the address, the port and the outcome for the first of them.
  std::string what;
  std::string mend;
  /// Slurm could not start their agents, so they may simply be down.
  bool may_be_down = false;
};

/// Finds the nodes whose agents did not join.
std::vector<Unreachable> find_absent_nodes(const Fleet& fleet);

/// Has each agent connect to the next one in a ring, so every node is tried in both directions. Of two that
/// cannot connect it names the one that was called, or the caller if the other is `own_node`.
std::optional<Unreachable> find_isolated_nodes(Fleet& fleet, std::string_view own_node);

/// Gives a text like "TCP ports 60001-63000 (SrunPortRange in slurm.conf)".
std::string ports_text(const wire::Listening& listening);

}  // namespace weft
