#pragma once

#include <string>

#include "weft/model/costs.hpp"
#include "weft/simulator/simulation.hpp"
#include "weft/status/run_status.hpp"

// What `--json` prints. Programs depend on these: add keys, and never rename or drop one.
namespace weft::report {

/// `with_tasks` adds a list of every task, with its sweep and variables filled in.
std::string check_json(const Workflow& workflow, bool with_tasks);
std::string plan_json(const Costs& costs, const Plan& plan, Seconds planning);
std::string simulation_json(const Costs& costs, const Plan& plan, const Simulation& run);
std::string status_json(const RunStatus& status, const std::string& run_folder,
                        const Variables& parameters = {});

}  // namespace weft::report
