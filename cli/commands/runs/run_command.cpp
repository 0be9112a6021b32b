#include "app/run/run_workflow.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/console/dry_run_text.hpp"
#include "cli/flags/run_flags.hpp"

namespace weft::cli {

int run_command(Flags& flags) {
  std::string path;
  RunFlags run_flags;
  app::LocalAgents local;
  flags.required("FILE", path, "The workflow, or - for standard input");
  run_flags.declare(flags);
  declare_local_agents(flags, local);
  flags.parse();

  ConsoleObserver console;
  if (run_flags.dry_run) {
    print_result(dry_run_text(app::try_run(path, run_flags.config(), local, console)));
    return kSuccess;
  }
  return exit_status_of(app::run_workflow(path, run_flags.config(), local, console));
}

}  // namespace weft::cli
