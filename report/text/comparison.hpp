#pragma once

#include <string>

#include "weft/comparison/comparison.hpp"

namespace weft::report {

/// Prints a table for each workflow and platform, then the ranking and the recommendation.
std::string comparison_text(const Comparison& comparison);
/// Each result is one row.
std::string comparison_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// The result is one line without a newline.
std::string recommendation(const Comparison& comparison);

}  // namespace weft::report
