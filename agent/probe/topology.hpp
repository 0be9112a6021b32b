#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct hwloc_topology;

namespace weft::agent {

/// Describes the part of this machine that this process may run on.
class Topology {
 public:
  Topology();

  /// Returns the system's numbers for the CPUs. Those that share a core or a cache are next to each other.
  const std::vector<unsigned>& cpus() const { return cpus_; }
  std::int64_t memory_bytes() const;
  /// Returns a text like "AMD EPYC: 2 packages, 8 NUMA nodes, 64 cores, 128 threads".
  std::string describe() const;

  /// Binds the calling thread, and so the processes that it then starts.
  void bind_this_thread(std::span<const unsigned> cpus) const;

 private:
  std::unique_ptr<hwloc_topology, void (*)(hwloc_topology*)> topology_;
  std::vector<unsigned> cpus_;
};

}  // namespace weft::agent
