#pragma once

#include <string_view>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Runs every scheduler and takes the shortest plan.
inline constexpr std::string_view kAutoAlgorithm = "auto";

/// What make_plan accepts, `auto` first.
std::vector<std::string_view> algorithm_names();

/// Throws an InputError, with the nearest match, for any other name.
void require_known_algorithm(std::string_view algorithm);

Plan make_plan(const Costs& costs, std::string_view algorithm);

}  // namespace weft
