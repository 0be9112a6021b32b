#pragma once

#include <chrono>

namespace weft::wire {

using Timeout = std::chrono::duration<double>;

/// All that follows from how soon a lost node must be noticed.
struct Timing {
  Timeout node_timeout{15};

  Timeout beat() const { return node_timeout / 15; }
  /// An agent may run tasks for this long after it sent a heartbeat that was answered.
  Timeout lease() const { return beat() * 12; }
  /// The coordinator gives a node up this long after it last heard from it, so after its lease has ended.
  Timeout silence() const { return beat() * 14; }

  /// For how many beats a process that is busy elsewhere still counts as alive.
  static constexpr int kMostBeatsAway = 600;
};

}  // namespace weft::wire
