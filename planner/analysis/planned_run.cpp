#include "planner/analysis/planned_run.hpp"

namespace weft {

RunStatus status_of_plan(const Costs& costs, const Plan& plan) {
  RunStatus status;
  status.name = costs.workflow().name;
  status.algorithm = plan.algorithm;
  status.caveats = plan.caveats;
  status.predicted_makespan = status.forecast = plan.makespan;
  status.predicted_range = plan.range;
  status.basis = plan.basis;
  if (plan.plan_cost) status.ledger = {plan.plan_cost->score, plan.plan_cost->objectives};
  status.lower_bound = plan.lower_bound;
  status.shape = RunShape::of(costs.workflow(), {});
  for (const Node& node : costs.platform().nodes)
    status.nodes.add({node.name, node.capacity.cores, node.speed});
  for (const TaskId task : costs.tasks()) {
    const Task& planned = costs.workflow().tasks[task];
    status.add_task({.name = planned.name, .predicted = plan.schedule[task]});
    if (planned.is_expanded) status.make_placeholder(task);
  }
  return status;
}

}  // namespace weft
