#pragma once

#include <optional>

#include "weft/agent/lease.hpp"

namespace weft {

/// Forks. The child is the agent, and gets nothing. The parent is its warden, which touches no disk or
/// network: it kills the agent's tasks when their lease ends or the agent does, and then gives the agent's
/// exit status.
std::optional<int> fork_warden(Lease& lease, wire::Timing timing);

}  // namespace weft
