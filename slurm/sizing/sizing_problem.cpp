#include "slurm/sizing/sizing_problem.hpp"

#include <algorithm>
#include <ranges>

#include "planner/model/needs.hpp"
#include "planner/tradeoff/early_release.hpp"
#include "weft/tradeoff/pareto.hpp"

namespace weft::slurm {

SizingProblem::SizingProblem(const Workflow& workflow, const Candidates& candidates, const Request& request,
                             const std::string& algorithm)
    : workflow_(&workflow),
      candidates_(&candidates),
      request_(&request),
      quickly_{.algorithm = algorithm == kAutoAlgorithm ? "heft" : algorithm},
      fewest_nodes_(std::max(request.min_nodes.value_or(candidates.partition.min_nodes),
                             request.planned_nodes.size())) {
  std::map<std::tuple<int, Bytes, int, int, std::string>, const Step*, std::greater<>> distinct;
  for (const Step& step : workflow.steps)
    distinct.try_emplace(
        {step.needs.gpus, step.needs.memory, step.needs.cores, step.nodes, to_text(step.constraint)}, &step);
  std::ranges::copy(std::views::values(distinct), std::back_inserter(demands_));
}

bool SizingProblem::can_run_every_task(const Node& node) const {
  return std::ranges::all_of(demands_, [&](const Step* step) { return can_hold(node, *step); });
}

SizingProblem::QuickPlanCost SizingProblem::quick_plan_cost(const Platform& nodes) const {
  const Costs costs(*workflow_, nodes);
  const Schedule schedule = make_plan(costs, quickly_).schedule;
  QuickPlanCost best{plan_cost_for(costs, schedule, request_->billing_mode, true).score};
  if (request_->billing_mode != BillingMode::until_spare) return best;
  for (const Schedule& released : early_release_schedules(schedule, costs)) {
    const Score score = plan_cost_for(costs, released, request_->billing_mode, true).score;
    if (request_->objectives.prefers(score, best.score)) best = {score, true};
  }
  return best;
}

}  // namespace weft::slurm
