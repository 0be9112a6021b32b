#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "app/status/task_logs.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/task_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int logs_command(Flags& flags) {
  TaskFlags named;
  std::optional<int> attempt;
  bool failed = false;
  bool follow = false;
  named.declare(flags, "A task, a sweep for all its members, or a pattern");
  flags.flag("--failed", failed, "Print what the failed tasks printed; TASK may be left out");
  flags.flag("-f,--follow", follow, "Go on printing until the tasks have ended");
  flags.count("--attempt", std::numeric_limits<int>::max(), attempt,
              "Print this attempt instead of the last");
  flags.parse();

  if (follow && (failed || attempt)) throw InputError("--follow excludes --failed and --attempt");
  const bool names_only_run =
      named.task.empty() && (named.run.empty() || named.host.is_given() || app::is_run(named.run));
  if (!failed || !names_only_run) named.require_task("logs");
  const auto print_log = [](std::string_view bytes) { write_result("", bytes); };
  if (const auto there = app::find_remote_run(named.host, named.run)) {
    os::Arguments command{"logs"};
    if (attempt) command.push_back(fmt::format("--attempt={}", *attempt));
    if (failed || follow) command.emplace_back(failed ? "--failed" : "--follow");
    return there->run_weft(command, {named.task.empty() ? "*" : named.task}, print_log, print_to_stderr);
  }

  const auto print_heading = [&](const std::string& task) {
    if (task != named.task) print_result(fmt::format("==> {} <==\n", task));
  };
  ConsoleObserver console;
  const app::LogQuery query{named.task.empty() ? "*" : named.task, attempt, failed};
  const RunFolder run = app::find_run(named.run);
  follow ? app::follow_task_logs(app::run_with_log(run, app::journalled_status(run), query.task, console),
                                 query.task, {print_heading, print_log})
         : app::read_task_logs(run, query, {print_heading, print_log}, console);
  return kSuccess;
}

}  // namespace weft::cli
