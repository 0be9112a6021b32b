#include "app/status/cancel.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/steering.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/host_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int cancel_command(Flags& flags) {
  std::string typed;
  std::string task;
  flags.option("RUN", "", typed,
               "A run folder or a Slurm job id; with --task, the latest run from here if left out");
  flags.option("--task", "TASK", task, "Cancel only this task, sweep or pattern, and let the rest go on");
  flags.refuse_empty("--task");
  app::HostConfig host;
  declare_host(flags, host);
  flags.parse();

  if (typed.empty() && task.empty()) throw InputError("name the run: weft cancel RUN");
  if (const auto there = app::find_remote_run(host, typed)) {
    if (!task.empty())
      return there->run_weft({"cancel", "--task=" + task}, {}, print_result, print_to_stderr);
    if (!there->is_unsent()) return there->run_weft({"cancel"}, {}, print_result, print_to_stderr);
    there->cancel_unsent();
    return kSuccess;
  }
  if (!task.empty()) {
    say(app::cancel_task(app::find_run(typed), task));
    return kSuccess;
  }
  ConsoleObserver console;
  app::cancel_run(app::find_run(typed), console);
  return kSuccess;
}

}  // namespace weft::cli
