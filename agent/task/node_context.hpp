#pragma once

#include <memory>

#include "agent/environment/task_environment.hpp"
#include "agent/lease.hpp"
#include "agent/memory/memory_watch.hpp"
#include "agent/process/core_pool.hpp"
#include "agent/run_clock.hpp"
#include "agent/task/setups.hpp"
#include "agent/task/shared_files.hpp"
#include "runtime/output/output_log.hpp"

namespace weft::agent {

/// All the attempts on one node share this.
struct NodeContext {
  TaskEnvironment environment;
  CorePool cores;
  /// An attempt keeps the log that it began with, when a new coordinator names another.
  std::shared_ptr<OutputLogWriter> log;
  std::unique_ptr<MemoryWatch> memory;
  /// Once the lease has run out, a task's outputs may belong to an attempt on another node.
  Lease* lease;
  std::unique_ptr<SharedFiles> files;
  RunClock clock;
  Setups setups;
};

}  // namespace weft::agent
