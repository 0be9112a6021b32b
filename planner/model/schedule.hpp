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
  for (const Slot& slot : schedule) last = std::max(last, slot.end);
  return last;
}

struct Plan {
  /// The scheduler that made it; never "auto".
  std::string algorithm;
  Schedule schedule;
  Seconds makespan{0};
  /// No schedule ends sooner.
  Seconds lower_bound{0};
  /// What the user should know before trusting it.
  std::vector<std::string> caveats;
};

}  // namespace weft
