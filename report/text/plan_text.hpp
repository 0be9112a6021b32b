#pragma once

#include <string>

#include "weft/model/costs.hpp"
#include "weft/simulator/simulation.hpp"

namespace weft::report {

/// Lists each task's node and times, sorted by start, and then the prediction. `platform_name` says where the
/// nodes come from.
std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name);

/// Lists the replans, and then compares the simulated makespan with the predicted one.
std::string simulation_text(const Costs& costs, const Plan& plan, const Simulation& run);

}  // namespace weft::report
