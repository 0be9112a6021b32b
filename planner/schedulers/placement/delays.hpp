#pragma once

#include <map>
#include <queue>

#include "planner/model/deployments.hpp"
#include "planner/model/pools.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// What delays a task apart from its inputs and free resources: a limit on how many tasks of its category run
/// at once, the counted resources that it shares, and the set-up that its node must run first.
class Delays {
 public:
  explicit Delays(const Costs& costs);

  bool applies_to(TaskId task) const {
    return has_any_ &&
           (rules_of(task).setup || rules_of(task).most_at_once || !rules_of(task).resources.empty());
  }
  Seconds earliest_start(TaskId task, NodeId node) const;
  Seconds added_length(TaskId task, NodeId node) const { return deployments_.cost(task, node); }
  void on_placed(TaskId task, const Slot& slot);
  void on_set_up_before(TaskId task, NodeId node) { deployments_.deploy(task, node, -kNever); }

 private:
  const Rules& rules_of(TaskId task) const { return workflow_->rules_of(task); }

  const Workflow* workflow_;
  const Platform* platform_;
  bool has_any_;
  Deployments deployments_;
  /// For each category, the end times of its `most_at_once` latest tasks.
  std::map<std::string_view, std::priority_queue<Seconds, std::vector<Seconds>, std::greater<>>> latest_ends_;
  /// For each pool, the ends and counts of the latest tasks, as many as it can hold.
  std::map<Pool, std::multimap<Seconds, std::int64_t, std::greater<>>> holders_;
};

}  // namespace weft
