#pragma once

#include <memory>

#include "agent/lease.hpp"
#include "agent/run_clock.hpp"
#include "agent/task/core_pool.hpp"
#include "agent/task/memory_kills.hpp"
#include "agent/task/setups.hpp"
#include "agent/task/shared_files.hpp"
#include "agent/task/task_setting.hpp"
#include "runtime/output/output_log.hpp"

namespace weft {

/// What all of one node's tasks share.
struct TaskTools {
  TaskSetting setting;
  CorePool cores;
  OutputLogWriter log;
  MemoryKills memory_kills;
  /// Once it has run out, a task's outputs may be another attempt's.
  const Lease* lease;
  std::unique_ptr<SharedFiles> files;
  RunClock clock;
  /// How many are running.
  std::size_t users = 0;
  Setups setups;
};

}  // namespace weft
