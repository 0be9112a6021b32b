#include "app/status/cancel.hpp"
#include "app/status/run_lookup.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/host_flags.hpp"

namespace weft::cli {

int cancel_command(Flags& flags) {
  std::string typed;
  flags.required("RUN", typed, "A run folder or a Slurm job id");
  app::HostConfig host;
  declare_host(flags, host);
  flags.parse();

  if (const auto there = app::find_remote_run(host, typed)) {
    if (!there->is_unsent()) return there->run_weft({"cancel"}, {}, print_result, print_to_stderr);
    there->cancel_unsent();
    return kSuccess;
  }
  ConsoleObserver console;
  app::cancel_run(app::find_run(typed), console);
  return kSuccess;
}

}  // namespace weft::cli
