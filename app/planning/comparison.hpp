#pragma once

#include "app/config/plan_config.hpp"
#include "app/observer.hpp"
#include "weft/comparison/compare.hpp"

namespace weft::app {

struct ComparisonConfig {
  /// There must be at least one.
  std::vector<std::string> workflow_files;
  /// If there are none, the comparison is for the cluster or for this machine.
  std::vector<std::string> platform_files;
  /// If there are none, all algorithms take part.
  std::vector<std::string> algorithms;
  /// Its platform file is not used.
  PlanConfig planning;
};

Comparison compare_algorithms(ComparisonConfig config, Observer& observer);

}  // namespace weft::app
