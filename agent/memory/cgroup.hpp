#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <sys/types.h>

#include "agent/memory/memory_limit.hpp"

namespace weft::agent {

/// A memory cgroup of version 1 or 2. It need not exist, and nothing here throws.
class Cgroup {
 public:
  /// Returns this process's cgroup. Tests give a `root` under which they have made proc and sys.
  static Cgroup own(const std::filesystem::path& root = "/");

  const std::filesystem::path& folder() const { return folder_; }
  bool is_version_1() const { return is_version_1_; }
  Cgroup child(const std::string& name) const { return {mount_, folder_ / name, is_version_1_}; }
  /// Lists this cgroup and those above it, the nearest first.
  std::vector<Cgroup> with_ancestors() const;

  /// Returns the limit without swap, if there is one.
  std::optional<std::int64_t> limit() const;
  /// `swap` is how much of it the machine has. The total is that of `limit`, or else zero.
  MemoryLimit measure(std::int64_t swap) const;
  /// This includes the page cache. It is zero with version 2 before Linux 5.19.
  std::int64_t peak() const;
  bool kills_all() const;
  /// Counts its processes that the kernel has killed for lack of memory.
  std::optional<std::int64_t> kills() const;
  std::vector<pid_t> processes() const;

  /// An empty limit lifts it.
  void set_limit(std::optional<std::int64_t> bytes) const;
  bool add(pid_t process) const;

 private:
  Cgroup(std::filesystem::path mount, std::filesystem::path folder, bool is_version_1)
      : mount_(std::move(mount)), folder_(std::move(folder)), is_version_1_(is_version_1) {}

  std::string read(const char* name) const;
  const char* limit_name() const { return is_version_1_ ? "memory.limit_in_bytes" : "memory.max"; }
  std::int64_t swap_allowed(std::int64_t memory, std::int64_t swap) const;

  std::filesystem::path mount_;
  std::filesystem::path folder_;
  bool is_version_1_;
};

}  // namespace weft::agent
