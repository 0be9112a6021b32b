#pragma once

#include <optional>

#include <sys/types.h>

#include "agent/environment/task_environment.hpp"
#include "runtime/command/command_names.hpp"
#include "weft/base/units.hpp"

namespace weft::agent {

/// Finds out whether the processes that a command left running are still writing its outputs.
class LeftoverWriters {
 public:
  /// The order must have an output. All the arguments must outlive it.
  LeftoverWriters(const wire::StartTask& order, const TaskEnvironment& environment, const CommandNames& names)
      : order_(&order), environment_(&environment), names_(&names) {}

  /// Returns an output that may be unfinished. `has_leftovers` says that some process of the command's
  /// session still runs or prints. An output that changed within the last `quiet_time` then counts too.
  std::optional<std::string> unfinished_output(pid_t session, bool has_leftovers, Seconds quiet_time) const;
  /// Kills the attempt's processes, including those that have left its session.
  void kill_all() const;

 private:
  const wire::StartTask* order_;
  const TaskEnvironment* environment_;
  const CommandNames* names_;
};

}  // namespace weft::agent
