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
  /// An attempt that has run for so long may outlast the lease by this much: up to a quarter of its time. It
  /// grows in a few steps, because each is written to the record of results.
  Timeout patience_after(Timeout run_time) const {
    constexpr int kMostTimeouts = 16;
    int timeouts = kMostTimeouts;
    while (timeouts > 0 && node_timeout * timeouts * 4 > run_time) timeouts /= 2;
    return node_timeout * timeouts;
  }

  /// A process that is busy elsewhere still counts as alive for this many heartbeats.
  static constexpr int kMostBeatsAway = 600;
};

}  // namespace weft::wire
