#include "agent/memory/node_memory.hpp"

#include <algorithm>

#include "agent/memory/kernel_files.hpp"

namespace weft::agent {

NodeMemory::NodeMemory(const std::filesystem::path& root)
    : root_(root),
      groups_(Cgroup::own(root).with_ancestors()),
      first_to_kill_all_(std::ranges::find_if(groups_, &Cgroup::kills_all) - groups_.begin()) {
  const auto counts = [](const Cgroup& group) { return group.kills().has_value(); };
  if (const auto nearest = std::ranges::find_if(groups_, counts); nearest != groups_.end())
    counter_ = *nearest;
}

MemoryLimit NodeMemory::tightest_limit() const {
  const std::string machine = read_kernel_file(root_ / "proc/meminfo");
  const std::int64_t swap = bytes_for(machine, "SwapTotal");
  const std::int64_t total = bytes_for(machine, "MemTotal") + swap;
  MemoryLimit tightest{.total = total,
                       .used = total - bytes_for(machine, "MemAvailable") - bytes_for(machine, "SwapFree"),
                       .in_files = bytes_for(machine, "Shmem")};
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    if (!groups_[index].limit()) continue;
    MemoryLimit limit = groups_[index].measure(swap);
    limit.kills_all = index >= first_to_kill_all_;
    if (limit.free() < tightest.free()) tightest = limit;
  }
  return tightest;
}

std::int64_t NodeMemory::kills() const {
  return (counter_ ? counter_->kills() : number_for(read_kernel_file(root_ / "proc/vmstat"), "oom_kill"))
      .value_or(0);
}

}  // namespace weft::agent
