#pragma once

#include "planner/analysis/advice.hpp"
#include "weft/model/comparison.hpp"

// Each gives one HTML file that needs no other. page/types.d.ts describes the data in it.
namespace weft::report {

/// A status that has no `started` time and no attempts is a bare plan.
std::string run_page(const RunStatus& status, const Advice& advice);
std::string comparison_page(const Comparison& comparison);

}  // namespace weft::report
