#pragma once

#include <memory>

#include "weft/agent/core_pool.hpp"
#include "weft/agent/lease.hpp"
#include "weft/agent/memory_kills.hpp"
#include "weft/agent/run_clock.hpp"
#include "weft/agent/setups.hpp"
#include "weft/agent/shared_files.hpp"
#include "weft/agent/task_setting.hpp"
#include "weft/output/output_log.hpp"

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
