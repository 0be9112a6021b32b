#pragma once

#include "base/os/files.hpp"
#include "weft/model/objectives.hpp"
#include "weft/search/planner.hpp"

namespace weft::app {

/// The settings for planning a workflow without running it.
struct PlanConfig {
  PlanOptions search;
  Objectives objectives;
  /// If this is empty, the plan is for the cluster or for this machine.
  os::Path platform_file;
  CostModel model = CostModel::real;
  bool uses_history = true;
  Variables parameters;
};

}  // namespace weft::app
