#pragma once

#include "cli/flags/flags.hpp"
#include "cli/flags/host_flags.hpp"

namespace weft::cli {

/// The arguments `[RUN] TASK` of the commands that concern one task, and the host that the run is on.
struct TaskFlags {
  std::string run;
  std::string task;
  app::HostConfig host;

  void declare(Flags& flags, const std::string& task_help);
  /// Call this after parsing. A lone argument is the task. Throws an InputError if there is none.
  void require_task(const std::string& command);
};

}  // namespace weft::cli
