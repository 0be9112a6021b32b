#include "agent/task/core_pool.hpp"

#include <algorithm>

namespace weft {

CorePool::CorePool(const Topology& topology, bool binds)
    : topology_(&topology), binds_(binds), busy_(topology.cpus().size()) {}

pid_t CorePool::spawn_on(int count, std::vector<unsigned>& held, const os::Arguments& command,
                         const os::SpawnOptions& options) {
  if (!binds_) return os::spawn(command, options);
  // Neighbours share caches, so look for an unbroken run first.
  const auto run = std::search_n(busy_.begin(), busy_.end(), count, false);
  for (std::size_t position = run == busy_.end() ? 0 : run - busy_.begin();
       position < busy_.size() && std::ssize(held) < count; ++position) {
    if (busy_[position]) continue;
    busy_[position] = true;
    held.push_back(topology_->cpus()[position]);
  }
  // posix_spawn cannot set affinity, but the child inherits this thread's.
  topology_->bind_this_thread(held);
  const pid_t pid = os::spawn(command, options);
  topology_->bind_this_thread(topology_->cpus());
  return pid;
}

void CorePool::release(const std::vector<unsigned>& held) {
  const std::vector<unsigned>& cpus = topology_->cpus();
  for (const unsigned cpu : held) busy_[std::ranges::find(cpus, cpu) - cpus.begin()] = false;
}

}  // namespace weft
