#pragma once

#include <vector>

#include "agent/probe/topology.hpp"
#include "base/os/process.hpp"

namespace weft::agent {

/// Gives each task cores of its own, if the agent was granted particular ones.
class CorePool {
 public:
  /// Holds some of a pool's cores until it is destroyed.
  class Reservation {
   public:
    Reservation(CorePool& pool, int cores);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    /// Starts a process that is bound to these cores.
    pid_t spawn(const os::Arguments& command, const os::SpawnOptions& options) const;

   private:
    CorePool* pool_;
    std::vector<unsigned> cpus_;
  };

  /// Without `binds`, tasks run wherever the system puts them.
  CorePool(const Topology& topology, bool binds, int threads_per_core = 1)
      : topology_(&topology),
        binds_(binds),
        threads_per_core_(threads_per_core),
        busy_(topology.cpus().size()) {}

 private:
  const Topology* topology_;
  bool binds_;
  int threads_per_core_;
  /// This follows the order of the topology's CPUs.
  std::vector<bool> busy_;
};

}  // namespace weft::agent
