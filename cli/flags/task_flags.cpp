#include "cli/flags/task_flags.hpp"

#include "cli/commands/subcommands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

void TaskFlags::declare(Flags& flags, const std::string& task_help) {
  flags.option("RUN", "", run, kRunHelp);
  flags.option("TASK", "", task, task_help);
  declare_host(flags, host);
}

void TaskFlags::require_task(const std::string& command) {
  if (task.empty()) task.swap(run);
  if (task.empty()) throw InputError("name a task: weft " + command + " [RUN] TASK");
}

}  // namespace weft::cli
