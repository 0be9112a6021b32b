#pragma once

#include <cstdint>

namespace weft::agent {

/// The memory of a machine or of a cgroup, in bytes. Any swap that it may use is included.
struct MemoryLimit {
  std::int64_t total = 0;
  /// This leaves out the page cache, which the kernel frees before it kills anything.
  std::int64_t used = 0;
  /// This part of `used` is shared memory and files on a tmpfs.
  std::int64_t in_files = 0;
  bool is_cgroup = false;
  /// The kernel would kill the agent together with any process that it picks, because of memory.oom.group.
  bool kills_all = false;

  std::int64_t free() const { return total - used; }
};

}  // namespace weft::agent
