#pragma once

#include <vector>

#include "agent/probe/topology.hpp"
#include "base/os/process.hpp"

namespace weft {

/// Gives each task cores of its own, where the agent was granted particular ones.
class CorePool {
 public:
  /// Without `binds`, tasks run wherever the system puts them.
  CorePool(const Topology& topology, bool binds);

  /// Starts a process on `count` free cores, which it adds to `held`.
  pid_t spawn_on(int count, std::vector<unsigned>& held, const os::Arguments& command,
                 const os::SpawnOptions& options);
  void release(const std::vector<unsigned>& held);

 private:
  const Topology* topology_;
  bool binds_;
  /// By position in the topology's order.
  std::vector<bool> busy_;
};

}  // namespace weft
