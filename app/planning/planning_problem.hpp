#pragma once

#include "app/planning/plan_target.hpp"
#include "base/os/stopwatch.hpp"
#include "weft/model/costs.hpp"

namespace weft::app {

/// Reads a workflow, gives it the estimates from its earlier runs, and expands it as a run is likely to.
Workflow load_expected_workflow(const std::string& path, const PlanConfig& config, Observer& observer);

/// A workflow with the platform to plan it on.
class PlanningProblem {
 public:
  static PlanningProblem load(const std::string& path, const PlanConfig& config, Clouds clouds,
                              Observer& observer);

  PlanningProblem(Workflow workflow, PlanTarget target, PlanConfig config);
  PlanningProblem(const PlanningProblem&) = delete;
  PlanningProblem& operator=(const PlanningProblem&) = delete;
  ~PlanningProblem() = default;

  const PlanConfig& config() const { return config_; }
  const Workflow& workflow() const { return workflow_; }
  const PlanTarget& target() const { return target_; }
  const Costs& costs() const { return costs_; }
  /// Gives the time since the files were read, which is how long the planning took.
  Seconds elapsed() const { return since_loading_.elapsed(); }

  /// Throws an InputError if no plan meets the objectives.
  Plan solve() const { return solve(config_.search); }
  Plan solve(const PlanOptions& search) const;
  /// Also adds the caveats about the platform and the deadline to the plan's own.
  Plan solve_with_caveats() const;

 private:
  PlanConfig config_;
  Workflow workflow_;
  PlanTarget target_;
  os::Stopwatch since_loading_;
  Costs costs_;
};

}  // namespace weft::app
