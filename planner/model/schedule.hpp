#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/units.hpp"

namespace weft {

struct Slot {
  NodeId node{};
  Seconds start{0};
  Seconds end{0};
};

using Schedule = PerTask<Slot>;

inline Seconds makespan_of(const Schedule& schedule) {
  Seconds last{0};
  for (const Slot& slot : schedule) last = later(last, slot.end);
  return last;
}

inline Seconds mean_run_time_in(const Schedule& schedule) {
  Seconds total{0};
  for (const Slot& slot : schedule) total += slot.end - slot.start;
  return total / schedule.size();
}

struct Plan {
  /// The scheduler that made it, with "+search" if the search improved on that; never "auto".
  std::string algorithm;
  Schedule schedule;
  Seconds makespan{0};
  /// No schedule ends sooner.
  Seconds lower_bound{0};
  /// The task that ends last, after the parent whose data reaches it last, and so on back to an entry.
  std::vector<TaskId> critical_path;
  /// What the user should know before trusting it.
  std::vector<std::string> caveats;
};

}  // namespace weft
