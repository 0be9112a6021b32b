#pragma once

#include <optional>

#include "weft/comparison/comparison.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

inline std::optional<double> ratio(double numerator, double denominator) {
  return denominator == 0 ? std::nullopt : std::optional(numerator / denominator);
}

/// Fills in the length ratio, speed-up, efficiency and load spread of a result that has its makespan.
void measure_schedule(const Schedule& schedule, const Costs& costs, Comparison::Result& result);

/// The elasticity of the makespan: 1 if it falls by the same factor as the capacity grows, and 0 if it does
/// not change.
std::optional<double> adaptability(const Platform& one, Seconds on_one, const Platform& other,
                                   Seconds on_other);

}  // namespace weft
