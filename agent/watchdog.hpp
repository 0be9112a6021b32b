#pragma once

#include <optional>

#include "agent/lease.hpp"

namespace weft::agent {

/// Forks, and returns nothing in the child, which is the agent. The parent is its watchdog, which touches no
/// disk or network. It kills the agent's tasks when their lease or the agent ends, and returns the agent's
/// exit status.
std::optional<int> fork_watchdog(Lease& lease, wire::Timing timing);

}  // namespace weft::agent
