#pragma once

#include <optional>

#include "agent/lease.hpp"

namespace weft {

/// Forks. The child is the agent, and gets nothing. The parent is its watchdog, which touches no disk or
/// network: it kills the agent's tasks when their lease ends or the agent does, and then gives the agent's
/// exit status.
std::optional<int> fork_watchdog(Lease& lease, wire::Timing timing);

}  // namespace weft
