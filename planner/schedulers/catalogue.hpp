#pragma once

#include <span>
#include <string_view>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

struct Scheduler {
  std::string_view name;
  Schedule (*schedule)(const Costs&);
  /// It is exact only up to kExactPathsUpTo tasks.
  bool follows_critical_paths = false;
  /// How many times it tries each task's children on every node.
  int child_trials = 0;

  /// Roughly how long it takes. It reads no clock, so it is the same on every machine.
  Seconds likely_time(const Costs& costs) const;
};

/// HEFT first, and the slow ones last.
std::span<const Scheduler> all_schedulers();

}  // namespace weft
