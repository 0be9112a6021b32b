#pragma once

#include <chrono>

namespace weft::wire {

using Timeout = std::chrono::duration<double>;

/// Derives every interval from how soon a lost node must be noticed.
struct Timing {
  Timeout node_timeout{15};

  /// This is the time between two heartbeats.
  Timeout beat() const { return node_timeout / 15; }
  /// An agent may run tasks for this long after it sent a heartbeat that was answered.
  Timeout lease() const { return beat() * 12; }
  /// The coordinator gives a node up this long after its last envelope, by when the node's lease has ended.
  Timeout silence() const { return beat() * 14; }

  /// A process that is busy elsewhere still counts as alive for this many heartbeats.
  static constexpr int kMostBeatsAway = 600;
};

}  // namespace weft::wire
