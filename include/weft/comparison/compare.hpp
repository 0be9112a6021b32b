#pragma once

#include <string>
#include <vector>

#include "weft/model/comparison.hpp"
#include "weft/search/planner.hpp"

namespace weft {

struct NamedPlatform {
  std::string name;
  Platform platform;
};

struct ComparisonRequest {
  /// Results name them by their sources.
  std::vector<Workflow> workflows;
  std::vector<NamedPlatform> platforms;
  /// If empty, all but those that would take minutes.
  std::vector<std::string> algorithms;
  CostModel model = CostModel::real;
  /// For `auto`; its algorithm is not read.
  PlanOptions search;
};

/// It needs at least one workflow and one platform.
Comparison compare(const ComparisonRequest& request);

}  // namespace weft
