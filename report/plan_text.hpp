#pragma once

#include <string>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft::report {

/// Each task's place, by start, and then the prediction. `platform_name` says whose nodes these are.
std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name);

}  // namespace weft::report
