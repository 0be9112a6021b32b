#include <fmt/format.h>

#include "app/remote/remote_run.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/task_shell.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/task_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int shell_command(Flags& flags) {
  TaskFlags named;
  std::string command;
  named.declare(flags, "A task, or one of its outputs");
  flags.option("-c,--command", "TEXT", command, "Run this in the task's setting, and exit");
  flags.parse();

  named.require_task("shell");
  if (const auto there = app::find_remote_run(named.host, named.run))
    throw InputError(fmt::format("that run is on {}; log in there for a shell", there->host.name));
  ConsoleObserver console;
  const app::TaskStory story = app::find_task_story(app::find_run(named.run), named.task, console);
  if (command.empty())
    say(
        fmt::format("this shell has the folder, variables and software of {}; type run for its command, and "
                    "exit to leave",
                    story.task().name));
  return app::open_task_shell(story, command).code;
}

}  // namespace weft::cli
