#pragma once

#include <cstdint>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Searches for schedules that are short when transfers share links, and gives the few best for the simulator
/// to judge. It starts from `plan`, from plans for slower links, and from clusters of tasks. No task may span
/// nodes.
std::vector<Schedule> search_with_links(const Costs& costs, const Schedule& plan, std::uint64_t evaluations,
                                        std::uint64_t seed);

}  // namespace weft
