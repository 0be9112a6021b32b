#pragma once

#include "agent/memory/cgroup.hpp"

namespace weft::agent {

/// Reads how much memory is left to this process and its children.
class NodeMemory {
 public:
  /// Tests give a `root` under which they have made proc and sys.
  explicit NodeMemory(const std::filesystem::path& root = "/");

  /// Of the machine and the cgroups around this process, returns the one with the least memory free.
  MemoryLimit tightest_limit() const;
  /// The kernel counts its kills for lack of memory, in this process's cgroup or else on the whole machine.
  /// It does not say which processes they were.
  std::int64_t kills() const;

 private:
  std::filesystem::path root_;
  /// The nearest comes first.
  std::vector<Cgroup> groups_;
  std::optional<Cgroup> counter_;
  /// This is the index of the nearest cgroup whose processes are all killed together.
  std::size_t first_to_kill_all_;
};

}  // namespace weft::agent
