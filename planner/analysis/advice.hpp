#pragma once

#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

struct Advice {
  struct OtherSize {
    /// The node left out, or the one that the added node is like.
    std::string node;
    bool is_added = false;
    Seconds makespan{0};
  };
  /// A step that asks for at least twice the cores, or four times the memory, that its greediest task used.
  struct Excess {
    std::string step;
    bool is_memory = false;
    /// Cores, or bytes.
    double asked = 0;
    double used = 0;
  };

  /// What the others are scaled to: the actual makespan, or else the forecast.
  Seconds makespan{0};
  /// That is far from the simulation, as after a setback, so it is the simulated one instead.
  bool is_of_calm_run = false;
  std::vector<OtherSize> sizes;
  std::vector<Excess> excesses;
};

/// It simulates the tasks with the times that they took, or were to take, on one node more and one fewer than
/// the platform has, and scales the run's makespan by the change.
Advice advise(const RunStatus& status, const std::optional<Platform>& platform);

/// Cores times time.
struct CoreTime {
  Seconds used{0};
  Seconds idle{0};
};
CoreTime core_time_of(const RunStatus& status);

}  // namespace weft
