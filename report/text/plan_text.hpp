#pragma once

#include <string>

#include "weft/model/costs.hpp"
#include "weft/model/simulation.hpp"

namespace weft::report {

/// Each task's place, by start, and then the prediction. `platform_name` says whose nodes these are.
std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name);

/// The replans, and then simulated against predicted.
std::string simulation_text(const Costs& costs, const Plan& plan, const Simulation& run);

}  // namespace weft::report
