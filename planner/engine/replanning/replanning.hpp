#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner/engine/elastic/planned_job.hpp"
#include "planner/engine/state/job_table.hpp"
#include "planner/engine/state/retry_tracker.hpp"
#include "planner/model/bill.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft::engine {

/// A snapshot of a run, with all that is needed to plan its rest. So planning can go on while the run does.
struct ReplanInput {
  enum class Phase : std::uint8_t { ended, running, unstarted };
  struct OfTask {
    Phase phase = Phase::ended;
    /// Its node has whatever set-up it needs.
    bool has_set_up = false;
    /// Its parents have ended, but it cannot start before some other task has, such as one with the same
    /// outputs.
    bool is_blocked = false;
    NodeId node{};
    /// For a running task, the time until it ends. For an unstarted one, the time until its finished inputs
    /// are on its node.
    Seconds wait{0};
    /// How much larger its outputs are, or are likely to be, than the workflow says.
    double growth_per_file = 0;
  };

  /// What only an elastic run needs.
  struct Elastic {
    JobTable jobs;
    RetryTracker retries;
    /// The task's run time is still a guess.
    PerTask<bool> is_unknown;
  };

  /// The costs without corrections. They must outlive the snapshot.
  const Costs* costs = nullptr;
  Seconds now{0};
  std::string reason;
  Corrections corrections;
  /// It is above zero. See RuntimeEstimator::caution.
  double caution = 1;
  PerTask<OfTask> tasks;
  /// The partners of the running tasks that span nodes.
  Partners partners;
  /// The tasks that have not ended, by priority.
  std::vector<TaskId> order;
  /// If this is true, the tasks keep their nodes and order, and the replan only gives a forecast.
  bool keeps_layout = false;
  PlanCost plan_cost;
  Account account;
  std::shared_ptr<const Elastic> elastic;
};

struct ReplanResult {
  /// It has slots only for the tasks of `order`, which are those that had not ended, by priority.
  Schedule schedule;
  std::vector<TaskId> order;
  Seconds makespan{0};
  std::string reason;
  std::vector<NodeId> excluded;
  /// It is filled in only if the run has a deadline, a budget or a least reliability.
  Score score;
  /// For an elastic run: the jobs that it has, and then by their starts those that it should ask for.
  std::vector<PlannedJob> jobs;
};

/// Plans the unstarted tasks afresh without those nodes, and takes that if it beats going on as planned.
ReplanResult plan_the_rest_without(const std::vector<NodeId>& excluded, const ReplanInput& input);

/// The same, but it chooses which nodes to exclude so as to meet the run's objectives.
ReplanResult plan_the_rest(const ReplanInput& input);

/// Roughly how long a replan takes. It is worked out and not measured, so it is the same on every machine.
Seconds likely_replan_time(const Costs& costs);

}  // namespace weft::engine
