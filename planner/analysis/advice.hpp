#pragma once

#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// What a run suggests about its number of nodes and its steps' resource requests.
struct Advice {
  struct OtherSize {
    /// The node left out, or the one that the added node is like.
    std::string node;
    bool is_added = false;
    Seconds makespan{0};
  };
  /// A step that asks for at least twice the cores, or four times the memory, that any of its tasks used.
  struct Excess {
    std::string step;
    bool is_memory = false;
    /// Both are in cores, or in bytes if `is_memory`.
    double asked = 0;
    double used = 0;
  };

  /// The makespan that `sizes` are scaled to: the actual one, or else the forecast.
  Seconds makespan{0};
  /// The actual makespan is far from the simulation, for example after a failure, so `makespan` is the
  /// simulated one.
  bool is_simulated_makespan = false;
  std::vector<OtherSize> sizes;
  std::vector<Excess> excesses;
};

/// Simulates the tasks, with their actual or predicted times, on one node more and one node fewer than the
/// platform has. It scales the run's makespan by the change.
Advice advise(const RunStatus& status, const std::optional<Platform>& platform);

/// Core-seconds.
struct CoreTime {
  Seconds used{0};
  Seconds idle{0};
};
CoreTime core_time_of(const RunStatus& status);

}  // namespace weft
