#pragma once

#include <span>
#include <string_view>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// One entry in the table of scheduling algorithms.
struct Scheduler {
  std::string_view name;
  Schedule (*schedule)(const Costs&);
  /// The algorithm uses critical_paths, which is exact only up to kExactPathsUpTo tasks.
  bool follows_critical_paths = false;
  /// How many times it tries each task's children on every node. Only lookahead does so.
  int child_trials = 0;

  /// A rough estimate of its own running time. It reads no clock, so it is the same on every machine.
  Seconds likely_time(const Costs& costs) const;
};

/// HEFT comes first, and the slow algorithms come last.
std::span<const Scheduler> all_schedulers();

}  // namespace weft
