#include "app/submit/batch_run.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/run_flags.hpp"

namespace weft::cli {

int job_command(Flags& flags) {
  std::string path;
  RunFlags run_flags;
  flags.required("FILE", path, "Where the workflow was submitted from");
  run_flags.declare(flags);
  const os::Arguments sbatch_flags = flags.take_passed_on("The job's sbatch flags go after --");
  flags.parse();

  ConsoleObserver console;
  const auto ended = app::run_batch_job({path, run_flags.config(), sbatch_flags}, console);
  const auto* const result = std::get_if<app::RunResult>(&ended);
  return result == nullptr ? std::get<os::Exit>(ended).code : exit_status_of(*result);
}

}  // namespace weft::cli
