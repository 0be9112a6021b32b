#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "app/status/task_logs.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/host_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int logs_command(Flags& flags) {
  std::string typed_run;
  std::string name;
  std::optional<int> attempt;
  flags.option("RUN", "", typed_run, kRunHelp);
  flags.option("TASK", "", name, "A task, or a sweep for all its members");
  flags.count("--attempt", std::numeric_limits<int>::max(), attempt,
              "Print this attempt instead of the last");
  app::HostConfig host;
  declare_host(flags, host);
  flags.parse();

  const auto print_log = [](std::string_view bytes) { write_result("", bytes); };
  if (name.empty()) name.swap(typed_run);
  if (name.empty()) throw InputError("name a task: weft logs [RUN] TASK");
  if (const auto there = app::find_remote_run(host, typed_run)) {
    os::Arguments command{"logs"};
    if (attempt) command.push_back(fmt::format("--attempt={}", *attempt));
    return there->run_weft(command, {name}, print_log, print_to_stderr);
  }

  const auto print_heading = [&](const std::string& task) {
    if (task != name) print_result(fmt::format("==> {} <==\n", task));
  };
  ConsoleObserver console;
  app::read_task_logs(app::find_run(typed_run), {name, attempt}, {print_heading, print_log}, console);
  return kSuccess;
}

}  // namespace weft::cli
