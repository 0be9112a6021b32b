#include "app/planning/planning_problem.hpp"

#include "app/planning/objectives.hpp"
#include "app/workflow/past_runs.hpp"
#include "planner/model/needs.hpp"
#include "report/text/cost_text.hpp"

namespace weft::app {

namespace {

Workflow fitted_to(Workflow workflow, const Platform& platform) {
  fit_scripts(workflow, platform);
  return workflow;
}

}  // namespace

Workflow load_expected_workflow(const std::string& path, const PlanConfig& config, Observer& observer) {
  WorkflowFile file = WorkflowFile::read(path, observer, config.parameters);
  const PastRuns past(file, config.uses_history && config.model == CostModel::real, observer);
  past.apply_estimates(file.workflow);
  ExpectedWorkflow expected = past.expand_as_expected(std::move(file.workflow));
  for (const std::string& mistake : expected.mistakes) observer.on_warning(mistake);
  return std::move(expected.workflow);
}

PlanningProblem PlanningProblem::load(const std::string& path, const PlanConfig& config, Clouds clouds,
                                      Observer& observer) {
  Workflow workflow = load_expected_workflow(path, config, observer);
  PlanTarget target = plan_target(workflow, config, clouds, observer);
  return {std::move(workflow), std::move(target), config};
}

PlanningProblem::PlanningProblem(Workflow workflow, PlanTarget target, PlanConfig config)
    : config_(std::move(config)),
      workflow_(fitted_to(std::move(workflow), target.platform)),
      target_(std::move(target)),
      // Rented machines share no file system, so with clouds every file travels.
      costs_(workflow_, target_.platform,
             target_.platform.has_clouds() ? CostModel::classic : config_.model) {}

Plan PlanningProblem::solve(const PlanOptions& search) const {
  Plan plan = plan_for(costs_, search, config_.objectives);
  require_objectives_met(costs_, plan);
  return plan;
}

Plan PlanningProblem::solve_with_caveats() const {
  Plan plan = solve();
  for (const std::string& caveat :
       {target_.caveat, report::tight_deadline_text(config_.objectives, Seconds{0}, plan.range)}) {
    if (!caveat.empty()) plan.caveats.push_back(caveat);
  }
  return plan;
}

}  // namespace weft::app
