#include "app/planning/pareto_front.hpp"

#include "report/text/cost_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

PlanningProblem load_pareto_problem(const std::string& path, const PlanConfig& config,
                                    const std::string& partition, Observer& observer) {
  Workflow workflow = load_expected_workflow(path, config, observer);
  PlanTarget target = all_nodes_to_choose_from(workflow, config.platform_file, partition, observer);
  return {std::move(workflow), std::move(target), config};
}

report::Pareto find_pareto_front(const PlanningProblem& problem, const std::string& algorithm) {
  const PlanConfig& config = problem.config();
  const Costs& costs = problem.costs();
  const ParetoOptions options{.algorithm = algorithm,
                              .min_reliability = config.objectives.min_reliability.value_or(0),
                              .evaluations = config.search.evaluations,
                              .seed = config.search.seed};
  report::Pareto pareto{&costs, find_trade_off(costs, options), problem.target().name, algorithm,
                        costs.caveats()};
  const TradeOff& found = pareto.trade_off;
  if (!found.is_reliable_enough)
    throw InputError(report::refusal_text(config.objectives, found.front.front(),
                                          report::machines_text(costs, found.plan(0))));
  if (!problem.target().caveat.empty()) pareto.caveats.push_back(problem.target().caveat);
  return pareto;
}

}  // namespace weft::app
