#pragma once

#include "weft/model/objectives.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::cli {

/// The platform to plan on, and what to tell the user of it.
struct PlanTarget {
  Platform platform;
  std::string name;
  std::string caveat;
};

/// The file, else the allocation around us, else what `sbatch --dag` would ask for, else this machine. With
/// terms, it has prices.
PlanTarget plan_target(const std::string& platform_file, const Workflow& workflow,
                       const std::string& algorithm, const Objectives& objectives = {},
                       bool takes_clouds = false);

/// The same, but with any clouds, and the whole of the default partition. It has prices.
PlanTarget all_nodes_to_choose_from(const std::string& platform_file, const std::string& partition,
                                    const Workflow& workflow);

}  // namespace weft::cli
