#include "app/submit/rescue.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/run_flags.hpp"

namespace weft::cli {

int rescue_command(Flags& flags) {
  std::string path;
  RunFlags run_flags;
  flags.required("FILE", path, "Where the workflow was submitted from");
  run_flags.declare(flags);
  const os::Arguments sbatch_flags = flags.take_passed_on("The job's sbatch flags go after --");
  flags.parse();

  ConsoleObserver console;
  app::rescue_run({path, run_flags.config(), sbatch_flags}, console);
  return kSuccess;
}

}  // namespace weft::cli
