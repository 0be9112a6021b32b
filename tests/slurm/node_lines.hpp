#pragma once

#include <string>

#include <fmt/core.h>

namespace weft::test {

/// Gives scontrol's line for a node of the partition `main`. Other jobs use all but `free` of its cores.
/// Fields in `first` take the place of the usual ones.
inline std::string node_line(const std::string& name, int cores, int mebibytes, int free,
                             const std::string& first = "") {
  const char* const partly = free == 0 ? "ALLOCATED" : "MIXED";
  return fmt::format(
      "NodeName={} {} CoresPerSocket={} CPUAlloc={} CPUEfctv={} CPUTot={} AvailableFeatures=(null) "
      "Gres=(null) "
      "RealMemory={} AllocMem={} Sockets=1 State={} Partitions=main\n",
      name, first, cores, cores - free, cores, cores, mebibytes, mebibytes / cores * (cores - free),
      free == cores ? "IDLE" : partly);
}

}  // namespace weft::test
