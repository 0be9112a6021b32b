#pragma once

#include <cstdint>

#include "weft/model/costs.hpp"

namespace weft::bench {

/// A rule for getting nodes that reacts to the tasks that wait, as HyperQueue's automatic allocation does.
struct BacklogRule {
  Resources node;
  int most_nodes = 1;
  /// A node is released once it has been idle this long.
  Seconds idle_timeout{0};
  /// Each job's wait is this, times a log-normal factor with that sigma.
  Seconds wait{0};
  double wait_noise = 0;
  std::uint64_t seed = 1;
};

struct Usage {
  Seconds makespan{0};
  Seconds node_time{0};
};

/// Simulates the rule on tasks that take these times. It has one node from the start. Whenever tasks wait, it
/// asks for enough nodes for them all, and when none waits it withdraws its queued jobs. The task with the
/// longest estimated path goes first, to the first node that has room.
Usage simulate_backlog_rule(const Costs& costs, const PerTask<Seconds>& times, const BacklogRule& rule);

}  // namespace weft::bench
