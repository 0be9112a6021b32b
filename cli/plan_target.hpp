#pragma once

#include <string>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::cli {

struct PlanTarget {
  Platform platform;
  std::string name;
  std::string caveat;
};

/// The file, else the allocation around us, else the nodes that sbatch --dag would ask for, else this
/// machine.
PlanTarget plan_target(const std::string& platform_file, const Workflow& workflow,
                       const std::string& algorithm);

}  // namespace weft::cli
