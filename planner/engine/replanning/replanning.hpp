#pragma once

#include <string>
#include <vector>

#include "planner/model/bill.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A run at one moment: all that planning its rest needs, so that this can go on while the run does.
struct ReplanInput {
  enum class Phase : std::uint8_t { ended, running, unstarted };
  struct OfTask {
    Phase phase = Phase::ended;
    /// Its node has whatever set-up it needs.
    bool has_set_up = false;
    NodeId node{};
    /// Until a running task ends, or until an unstarted one's written inputs are on its node.
    Seconds wait{0};
    /// How much larger its outputs are, or are likely to be, than the workflow says.
    double growth_per_file = 0;
  };

  /// As planned. It must outlive this.
  const Costs* costs = nullptr;
  Seconds now{0};
  std::string reason;
  Corrections corrections;
  /// Above zero; see RuntimeEstimator::caution.
  double caution = 1;
  PerTask<OfTask> tasks;
  /// Of those that are running.
  Partners partners;
  /// The tasks that have not ended, by priority.
  std::vector<TaskId> order;
  /// Only lay the present plan out again, for a forecast.
  bool keeps_layout = false;
  PlanCost plan_cost;
  Account account;
};

struct ReplanResult {
  /// Meaningful for the tasks of `order`: those that had not ended, by priority.
  Schedule schedule;
  std::vector<TaskId> order;
  Seconds makespan{0};
  std::string reason;
  std::vector<NodeId> excluded;
  /// Only if the run has terms.
  Score score;
};

/// Plans the unstarted tasks afresh without those nodes, and takes that if it beats going on as planned.
ReplanResult plan_the_rest_without(const std::vector<NodeId>& excluded, const ReplanInput& input);

/// The same, with the nodes that suit the run's terms best.
ReplanResult plan_the_rest(const ReplanInput& input);

/// Roughly how long that takes, the same on every machine.
Seconds likely_replan_time(const Costs& costs);

}  // namespace weft
