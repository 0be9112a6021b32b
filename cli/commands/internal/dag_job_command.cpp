#include <csignal>

#include <sys/prctl.h>

#include "app/dag_job/dag_job.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {

int dag_job_command(Flags& flags) {
  const std::vector<std::string> words =
      flags.take_passed_on("The job, as weft's DAGMan reader describes it");
  flags.parse();

  const os::Exit exit = app::run_dag_job(app::DagJob::parse(words));
  // The task's outcome must tell a signal from an exit status. Only the job should leave a core file.
  if (exit.signal != 0 && prctl(PR_SET_DUMPABLE, 0) == 0) static_cast<void>(std::raise(exit.signal));
  return exit.code;
}

}  // namespace weft::cli
