#pragma once

#include "app/config/plan_config.hpp"
#include "app/observer.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// The platform to plan on, and what to tell the user about it.
struct PlanTarget {
  Platform platform;
  std::string name;
  std::string caveat;
};

enum class Clouds : std::uint8_t { refuse, allow };

/// Gives the first of these that applies: the platform file, the allocation around this process, the nodes
/// that `sbatch --dag` would ask for, this machine. If there are objectives, its nodes have prices.
PlanTarget plan_target(const Workflow& workflow, const PlanConfig& config, Clouds clouds, Observer& observer);

/// Gives the same with any clouds and always with prices, but a whole partition instead of one job's nodes.
PlanTarget all_nodes_to_choose_from(const Workflow& workflow, const os::Path& platform_file,
                                    const std::string& partition, Observer& observer);

}  // namespace weft::app
