#pragma once

#include "app/planning/planning_problem.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::app {

/// From `time` on, the node or its link has this share of its usual rate.
struct NamedSlowdown {
  std::string node;
  double share = 1;
  Seconds time{0};
};

struct NamedLoss {
  std::string node;
  Seconds time{0};
};

/// The noise and the faults of a simulated run. Conditions says what the numbers mean.
struct SimulationConfig {
  bool replans = true;
  double noise = 0;
  double failure_chance = 0;
  std::vector<NamedSlowdown> slow_nodes;
  std::vector<NamedSlowdown> slow_links;
  std::vector<NamedLoss> lost_nodes;
};

struct SimulatedRun {
  Plan plan;
  Simulation run;
};

/// Unless the problem limits the search by time, one seed always gives the same result.
SimulatedRun simulate_run(const PlanningProblem& problem, const SimulationConfig& config);

}  // namespace weft::app
