#pragma once

#include <string>
#include <vector>

#include "weft/comparison/comparison.hpp"
#include "weft/search/planner.hpp"

namespace weft {

struct NamedPlatform {
  std::string name;
  Platform platform;
};

struct ComparisonRequest {
  /// The results identify each workflow by its `source`.
  std::vector<Workflow> workflows;
  std::vector<NamedPlatform> platforms;
  /// If this is empty, all algorithms are compared except those that would take minutes.
  std::vector<std::string> algorithms;
  CostModel model = CostModel::real;
  /// The options for `auto`. Their `algorithm` is ignored.
  PlanOptions search;
};

/// The request must have at least one workflow and one platform.
Comparison compare(const ComparisonRequest& request);

}  // namespace weft
