#pragma once

#include <string>

#include "weft/model/comparison.hpp"

namespace weft::report {

/// A table for each workflow and platform, the standings, and the recommendation.
std::string comparison_text(const Comparison& comparison);
/// One row a result.
std::string comparison_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// One line, with no line end.
std::string recommendation(const Comparison& comparison);

}  // namespace weft::report
