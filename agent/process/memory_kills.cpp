#include "agent/process/memory_kills.hpp"

#include <csignal>
#include <fstream>

namespace weft::agent {
namespace {

struct ControlGroup {
  os::Path folder;
  const char* counter_name = "memory.events";
  const char* limit_name = "memory.max";
};

/// Returns the cgroup of version 1 if that has the memory controller, and otherwise that of version 2.
ControlGroup own_memory_group() {
  constexpr std::string_view kVersion1 = ":memory:";
  constexpr std::string_view kVersion2 = "0::";
  std::ifstream groups("/proc/self/cgroup");
  ControlGroup group;
  for (std::string line; std::getline(groups, line);) {
    if (const std::size_t at = line.find(kVersion1); at != std::string::npos)
      return {"/sys/fs/cgroup/memory" + line.substr(at + kVersion1.size()), "memory.oom_control",
              "memory.limit_in_bytes"};
    if (line.starts_with(kVersion2)) group.folder = "/sys/fs/cgroup" + line.substr(kVersion2.size());
  }
  return group;
}

}  // namespace

MemoryKills::MemoryKills(std::int64_t machine_memory) : limit_(machine_memory) {
  const ControlGroup group = own_memory_group();
  bool has_own_counter = false;
  for (os::Path folder = group.folder; folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::int64_t limit = 0; std::ifstream(folder / group.limit_name) >> limit)
      limit_ = std::min(limit_, limit);
    if (std::ifstream(folder / group.counter_name) && !std::exchange(has_own_counter, true))
      counter_ = folder / group.counter_name;
  }
  read_count();
  explained_ = count_;
}

void MemoryKills::read_count() {
  since_read_.restart();
  std::ifstream lines(counter_);
  std::string name;
  for (std::int64_t value = 0; lines >> name >> value;) {
    if (name == "oom_kill") count_ = value;
  }
}

std::int64_t MemoryKills::recent_count() {
  if (since_read_.elapsed() > std::chrono::milliseconds(100)) read_count();
  return count_;
}

/// A script can outlive the child that was killed, and even succeed. The kernel picks the largest process, so
/// then only a task with a large one is blamed, and only for a kill that no other task explains. To fail a
/// success, that process must have had half of all that its control group may.
bool MemoryKills::has_hit(const os::Exit& task, std::int64_t count_at_start, std::size_t tasks) {
  const bool was_killed = task.code == 128 + SIGKILL;
  const auto sharers = static_cast<std::int64_t>(task.code == 0 ? 1 : tasks);
  if (!was_killed && task.peak_memory_bytes < limit_ / (2 * sharers)) return false;
  read_count();
  if (count_ == count_at_start || (!was_killed && count_ <= explained_)) return false;
  explained_ = std::max(explained_, count_at_start) + 1;
  return true;
}

}  // namespace weft::agent
