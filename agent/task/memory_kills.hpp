#pragma once

#include <cstdint>

#include "base/os/process.hpp"
#include "base/os/stopwatch.hpp"

namespace weft {

/// Finds the tasks that the kernel hit for want of memory. It counts such kills, in this process's control
/// group or else on the whole machine, but does not name their victims.
class MemoryKills {
 public:
  explicit MemoryKills(std::int64_t machine_memory);

  /// To be noted when a task starts.
  std::int64_t recent_count();
  /// `tasks` is how many ran on the node, this one included.
  bool has_hit(const os::Exit& task, std::int64_t count_at_start, std::size_t tasks);

 private:
  void read_count();

  os::Path counter_ = "/proc/vmstat";
  std::int64_t limit_;
  std::int64_t count_ = 0;
  /// The count, less the kills for which no victim was found.
  std::int64_t explained_ = 0;
  os::Stopwatch since_read_;
};

}  // namespace weft
