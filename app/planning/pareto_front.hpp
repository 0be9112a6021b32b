#pragma once

#include "app/planning/planning_problem.hpp"
#include "report/text/pareto.hpp"

namespace weft::app {

/// Loads the workflow with all the nodes that it could have. `partition` may be empty.
PlanningProblem load_pareto_problem(const std::string& path, const PlanConfig& config,
                                    const std::string& partition, Observer& observer);

/// Finds the plans that trade time against cost best. `algorithm` is one of those in ParetoOptions. The
/// problem must outlive the result. Throws an InputError if no plan is reliable enough.
report::Pareto find_pareto_front(const PlanningProblem& problem, const std::string& algorithm);

}  // namespace weft::app
