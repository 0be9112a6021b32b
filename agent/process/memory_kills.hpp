#pragma once

#include <cstdint>

#include "base/os/process.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::agent {

/// Finds the tasks that the kernel killed for lack of memory. The kernel counts such kills, in this process's
/// control group or else on the whole machine, but does not name their victims.
class MemoryKills {
 public:
  explicit MemoryKills(std::int64_t machine_memory);

  /// Note this count when a task starts, and pass it to `has_hit`.
  std::int64_t recent_count();
  /// `tasks` is how many ran on the node, this one included.
  bool has_hit(const os::Exit& task, std::int64_t count_at_start, std::size_t tasks);

 private:
  void read_count();

  os::Path counter_ = "/proc/vmstat";
  std::int64_t limit_;
  std::int64_t count_ = 0;
  /// This is the count without the kills for which no victim was found.
  std::int64_t explained_ = 0;
  os::Stopwatch since_read_;
};

}  // namespace weft::agent
