#pragma once

#include "app/observer.hpp"
#include "app/sites/local_agents.hpp"
#include "base/os/host.hpp"
#include "weft/model/platform.hpp"

namespace weft::app {

struct ProbeConfig {
  /// The agents run this program.
  std::filesystem::path weft_program = os::this_program();
  LocalAgents local;
  /// The nodes are also added to the site's platform file, which all users plan from.
  bool is_for_site = false;
};

/// Measures the Slurm allocation around this process, or else this machine.
Platform measure_platform(const ProbeConfig& config, Observer& observer);

}  // namespace weft::app
