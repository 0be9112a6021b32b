#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/objectives.hpp"

namespace weft {

struct Slot {
  NodeId node{};
  Seconds start{0};
  Seconds end{0};
};

/// For each task that spans nodes, those besides the one in its slot, where its command and files are.
using Partners = std::map<TaskId, std::vector<NodeId>>;

struct Schedule : PerTask<Slot> {
  using PerTask<Slot>::IdVector;

  /// Its slot's first.
  std::vector<NodeId> nodes_of(TaskId task) const {
    std::vector<NodeId> all{(*this)[task].node};
    if (const auto others = partners.find(task); others != partners.end())
      all.insert(all.end(), others->second.begin(), others->second.end());
    return all;
  }

  Partners partners;
};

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

/// The makespan is likely between these: its 10th and 90th percentiles.
struct MakespanRange {
  Seconds low{0};
  Seconds high{0};
};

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

  // Only a prediction has the rest.
  /// The tasks by priority, parents first. If empty, it is that of their starts.
  std::vector<TaskId> order;
  std::optional<MakespanRange> range;
  /// What it rests on, in words.
  std::string basis;
  /// Where nodes have prices or failure rates, or the user has terms.
  std::optional<PlanCost> plan_cost;
};

/// A run's plan was made again.
struct Replan {
  Seconds time{0};
  std::string reason;
  /// How many tasks have changed node since the plan before.
  std::size_t moved = 0;
  /// The makespan that it gave.
  Seconds forecast{0};
};

}  // namespace weft
