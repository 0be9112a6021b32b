#pragma once

#include <optional>
#include <string>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft::engine {

/// Compares a run with its plan, and says when and why to plan again.
class ReplanTrigger {
 public:
  ReplanTrigger(const Costs& costs, Seconds makespan);

  /// Once a run is off plan, it stays so.
  bool is_off_plan() const { return is_off_plan_; }
  /// A task that is this early or late still counts as on plan.
  Seconds slack(Seconds now) const;
  bool is_replanning() const { return is_replanning_; }
  Seconds forecast() const { return forecast_; }

  void on_task_ended(TaskId task, const Slot& planned, const Slot& actual);
  void on_task_running(TaskId task, const Slot& planned, Seconds age, Seconds now);
  /// Something has happened that matters more than any one task's delay.
  void on_disruption(std::string reason);
  /// A task was skipped, or did not wait for all its parents. Idle nodes may now help.
  void on_unplanned_branch() { is_off_plan_ = true; }
  void grow(const Costs& grown);
  void on_planned_afresh(Seconds forecast, Seconds now);
  void on_task_moved() { ++moved_; }

  /// Gives the reason if a replan is due. No other becomes due until `on_replanned`. After a disruption, one
  /// is due within `longest_gap` of the last.
  std::optional<std::string> take_reason(Seconds now, std::size_t tasks_left, Seconds longest_gap);
  /// Adds the tasks that were moved since the last replan. Gives nothing if the change is too small to
  /// report.
  std::optional<Replan> on_replanned(Replan replan);
  void on_replan_outdated(const std::string& reason);

 private:
  bool is_worst(Seconds deviation, Seconds now) const { return deviation > later(slack(now), worst_); }
  void note(Seconds deviation, std::string reason);

  const Costs* costs_;
  Seconds replan_time_;
  /// This share of the remaining time, or of the remaining tasks, must pass between replans.
  double gap_;
  bool is_off_plan_;
  bool is_replanning_ = false;
  Seconds forecast_;
  Seconds told_forecast_;
  Seconds last_time_{0};
  std::size_t last_tasks_left_;
  Seconds worst_{0};
  std::string reason_;
  std::size_t moved_ = 0;
};

}  // namespace weft::engine
