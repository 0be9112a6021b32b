#include "app/remote/remote_run.hpp"
#include "app/status/run_lookup.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/console/task_story_text.hpp"
#include "cli/flags/task_flags.hpp"

namespace weft::cli {

int show_command(Flags& flags) {
  TaskFlags named;
  bool json = false;
  named.declare(flags, "A task, or one of its outputs");
  flags.flag("--json", json, "Print JSON");
  flags.parse();

  named.require_task("show");
  if (const auto there = app::find_remote_run(named.host, named.run))
    return there->run_weft(json ? os::Arguments{"show", "--json"} : os::Arguments{"show"}, {named.task},
                           print_result, print_to_stderr);
  ConsoleObserver console;
  const app::TaskStory story = app::find_task_story(app::find_run(named.run), named.task, console);
  print_result(json ? task_story_json(story) : task_story_text(story));
  return kSuccess;
}

}  // namespace weft::cli
