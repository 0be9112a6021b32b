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

/// Where and when one task runs.
struct Slot {
  NodeId node{};
  Seconds start{0};
  Seconds end{0};
};

/// The further nodes of each task that spans several. Its command and files are on the node in its slot.
using Partners = std::map<TaskId, std::vector<NodeId>>;

/// A slot for every task.
struct Schedule : PerTask<Slot> {
  using PerTask<Slot>::IdVector;

  /// The node in the task's slot comes first.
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

/// The 10th and 90th percentiles of a predicted makespan.
struct MakespanRange {
  Seconds low{0};
  Seconds high{0};
};

/// A schedule, with what the planner has to say about it.
struct Plan {
  /// The scheduler that made the plan, with "+search" if the search improved on it. It is never "auto".
  std::string algorithm;
  Schedule schedule;
  Seconds makespan{0};
  /// No schedule can end sooner than this.
  Seconds lower_bound{0};
  /// The chain that leads to the task that ends last, going back each time to the parent whose data arrives
  /// last.
  std::vector<TaskId> critical_path;
  /// What the user should know before trusting the plan.
  std::vector<std::string> caveats;

  // Only a prediction sets the remaining fields.
  /// The tasks by priority, parents first. If it is empty, the order is that of their start times.
  std::vector<TaskId> order;
  std::optional<MakespanRange> range;
  /// Tells the user where the run times come from.
  std::string basis;
  /// It is set if nodes have prices or failure rates, or the user has set objectives.
  std::optional<PlanCost> plan_cost;
};

/// Describes one time that a run was replanned.
struct Replan {
  Seconds time{0};
  std::string reason;
  /// How many tasks moved to another node.
  std::size_t moved = 0;
  /// The makespan that the new plan predicts.
  Seconds forecast{0};
};

}  // namespace weft
