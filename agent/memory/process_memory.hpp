#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <sys/types.h>

#include "base/os/stopwatch.hpp"
#include "weft/base/units.hpp"

namespace weft::agent {

/// Measures the memory of one task's processes, again and again.
class ProcessMemory {
 public:
  /// These count anonymous, shared and swapped memory, in bytes.
  struct Use {
    /// A page that several of the processes share counts once.
    std::int64_t total = 0;
    std::int64_t largest = 0;
    /// This was the size of the largest process that has ended since the measurement before.
    std::int64_t largest_ended = 0;
    /// This is the most that one process has of mapped files. They are page cache, and not part of the rest.
    std::int64_t mapped_files = 0;
  };

  /// Finding out which pages are shared is slow, so it is done less often unless the matter `is_urgent`.
  Use measure(const std::vector<pid_t>& processes, bool is_urgent);

 private:
  struct Sizes {
    std::int64_t resident = 0;
    /// This is its proportional set size when that was last measured.
    std::int64_t share = 0;
  };

  /// Returns the use as if no page were shared.
  Use read_sizes(const std::vector<pid_t>& processes);
  void read_shares();

  std::map<pid_t, Sizes> sizes_;
  os::Stopwatch since_shares_;
  Seconds cost_of_shares_{0};
};

}  // namespace weft::agent
