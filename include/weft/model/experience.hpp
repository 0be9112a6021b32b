#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft {

/// A task's run time on a node, over that at speed 1. Only the `busy` share of it gains from speed.
inline double slowness_of(double busy, double speed) { return 1 - busy + (busy / speed); }

/// A run time in two parts, as they would be at speed 1.
struct SplitTime {
  Seconds computing{0};
  Seconds waiting{0};

  static SplitTime of(Seconds wall, Seconds cpu, double speed, double cpu_share);
  /// In coarse grades, so that steps stay in few kinds.
  double busy() const;
};

/// How much of a task's `wall` time it lost to transfers, which took `transfer_cpu` of its node meanwhile.
Seconds time_lost_to_transfers(Seconds wall, Seconds cpu, Seconds transfer_cpu, const Node& node);

/// A kind of node, as it is known again in a later run.
struct Hardware {
  /// Empty if it was not probed.
  std::string processor;
  double speed = 1;
  double cpu_share = 1;

  static Hardware of(const Node& node) {
    return {node.topology.substr(0, node.topology.rfind(':')), node.speed, node.cpu_share};
  }
  /// No probe measures one node the same twice.
  bool is_like(const Hardware& other) const;
  /// The same processor and quota, at speeds that differ no more than its clock may from moment to moment.
  bool may_be(const Hardware& other) const;
};

/// What earlier runs showed of a step's tasks.
struct Experience {
  struct OnHardware {
    Hardware hardware;
    double slowness = 1;
  };

  int runs = 0;
  /// The share of the time at speed 1 that went to computing, not to sleep or waiting for I/O.
  double busy = 1;
  std::vector<OnHardware> measured;
  Bytes peak_memory;
  /// Standard deviations of the logarithm of the error: that which its tasks share, and each one's own.
  double shared_spread = 0;
  double own_spread = 0;

  double slowness_on(const Node& node) const;
};

}  // namespace weft
