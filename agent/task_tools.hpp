#pragma once

#include "weft/agent/core_pool.hpp"
#include "weft/agent/memory_kills.hpp"
#include "weft/agent/run_clock.hpp"
#include "weft/agent/task_setting.hpp"
#include "weft/output/output_log.hpp"

namespace weft {

/// What all of one node's tasks share.
struct TaskTools {
  TaskSetting setting;
  CorePool cores;
  OutputLogWriter log;
  MemoryKills memory_kills;
  RunClock clock;
  /// How many are running.
  std::size_t users = 0;
};

}  // namespace weft
