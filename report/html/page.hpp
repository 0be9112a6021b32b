#pragma once

#include "planner/analysis/advice.hpp"
#include "weft/comparison/comparison.hpp"

// Each function returns one self-contained HTML file. report/page/types.d.ts describes the data in it.
namespace weft::report {

/// A status without a `started` time and without attempts is shown as a plan.
std::string run_page(const RunStatus& status, const Advice& advice);
std::string comparison_page(const Comparison& comparison);

}  // namespace weft::report
