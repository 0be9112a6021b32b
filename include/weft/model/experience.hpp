#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft {

/// Gives a task's run time at this speed, divided by that at speed 1. Only the `busy` share of the time gains
/// from speed.
inline double slowness_of(double busy, double speed) { return 1 - busy + (busy / speed); }

/// A run time split into computing and waiting, as they would be at speed 1.
struct SplitTime {
  Seconds computing{0};
  Seconds waiting{0};

  static SplitTime of(Seconds wall, Seconds cpu, double speed, double cpu_share);
  /// Gives the share that is computing. It is rounded coarsely, so that many steps share a row of the cost
  /// tables.
  double busy() const;
};

/// Estimates how much of a task's `wall` time it lost to transfers, which used `transfer_cpu` on its node
/// meanwhile.
Seconds time_lost_to_transfers(Seconds wall, Seconds cpu, Seconds transfer_cpu, const Node& node);

/// Describes a kind of node, so that a later run can recognize it.
struct Hardware {
  /// It is empty if the node was not probed.
  std::string processor;
  double speed = 1;
  double cpu_share = 1;

  static Hardware of(const Node& node) {
    return {node.topology.substr(0, node.topology.rfind(':')), node.speed, node.cpu_share};
  }
  /// Another tool's record of a task may not say how fast its node was.
  static Hardware unknown() { return {.speed = 0}; }
  bool is_known() const { return speed > 0; }
  /// How fast real programs run there. They also wait for memory, so they gain less from a faster processor
  /// than the probe's kernel does. A quota slows them in full.
  double effective_speed() const;
  /// Whether the two are the same within the error of a probe.
  bool is_like(const Hardware& other) const;
  /// A looser test: the processor and quota are the same, and a varying clock rate could explain the speeds.
  bool may_be(const Hardware& other) const;
};

/// What earlier runs have measured about a step's tasks.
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
  /// Standard deviations of the logarithm of the error: the part that the step's tasks share, and each task's
  /// own.
  double shared_spread = 0;
  double own_spread = 0;

  /// If the times come from nodes of unknown speed, they hold for one of `usual_speed`.
  double slowness_on(const Node& node, double usual_speed) const;
  /// The spread that is added because the step has not run on this kind of node.
  double spread_on(const Node& node) const;

 private:
  const OnHardware* measured_on(const Hardware& hardware) const;
};

}  // namespace weft
