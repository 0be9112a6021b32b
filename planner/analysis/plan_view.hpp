#pragma once

#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// A plan as users see it. A workflow that has grown also holds placeholders (see RunTasks), and no list here
/// includes them.
class PlanView {
 public:
  /// The arguments must outlive it.
  PlanView(const Costs& costs, const Plan& plan) : workflow_(&costs.workflow()), plan_(&plan) {}

  /// The tasks in the workflow's order.
  std::vector<TaskId> tasks() const;
  /// The tasks by their planned start. Where starts are equal, parents come first.
  std::vector<TaskId> tasks_by_start() const;
  std::vector<TaskId> critical_path() const { return without_placeholders(plan_->critical_path); }
  /// The part of the makespan in which the critical path is running and not waiting.
  Seconds critical_run_time() const;
  const std::string& name_of(TaskId task) const { return workflow_->tasks[task].name; }

 private:
  std::vector<TaskId> without_placeholders(std::vector<TaskId> tasks) const;

  const Workflow* workflow_;
  const Plan* plan_;
};

}  // namespace weft
