#include "agent/process/core_pool.hpp"

#include <algorithm>

namespace weft::agent {

CorePool::Reservation::Reservation(CorePool& pool, int cores) : pool_(&pool) {
  if (!pool.binds_) return;
  const int count = cores * pool.threads_per_core_;
  std::vector<bool>& busy = pool.busy_;
  // Neighbours share caches, so look for an unbroken run first.
  const auto run = std::search_n(busy.begin(), busy.end(), count, false);
  for (std::size_t position = run == busy.end() ? 0 : run - busy.begin();
       position < busy.size() && std::ssize(cpus_) < count; ++position) {
    if (busy[position]) continue;
    busy[position] = true;
    cpus_.push_back(pool.topology_->cpus()[position]);
  }
}

CorePool::Reservation::~Reservation() {
  const std::vector<unsigned>& all = pool_->topology_->cpus();
  for (const unsigned cpu : cpus_) pool_->busy_[std::ranges::find(all, cpu) - all.begin()] = false;
}

pid_t CorePool::Reservation::spawn(const os::Arguments& command, const os::SpawnOptions& options) const {
  if (cpus_.empty()) return os::spawn(command, options);
  const Topology& topology = *pool_->topology_;
  // posix_spawn cannot set affinity, but the child inherits this thread's.
  topology.bind_this_thread(cpus_);
  try {
    const pid_t pid = os::spawn(command, options);
    topology.bind_this_thread(topology.cpus());
    return pid;
  } catch (const std::system_error&) {
    topology.bind_this_thread(topology.cpus());
    throw;
  }
}

}  // namespace weft::agent
