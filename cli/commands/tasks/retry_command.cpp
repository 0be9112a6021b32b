#include "app/remote/remote_run.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/steering.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/task_flags.hpp"

namespace weft::cli {

int retry_command(Flags& flags) {
  TaskFlags named;
  named.declare(flags, "A task that has failed or was cancelled, a sweep, or a pattern");
  flags.parse();

  named.require_task("retry");
  if (const auto there = app::find_remote_run(named.host, named.run))
    return there->run_weft({"retry"}, {named.task}, print_result, print_to_stderr);
  say(app::retry_task(app::find_run(named.run), named.task));
  return kSuccess;
}

}  // namespace weft::cli
