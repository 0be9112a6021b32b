#include <csignal>

#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "base/os/host.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/host_flags.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int cancel_command(Flags& flags) {
  std::string typed;
  flags.required("RUN", typed, "A run folder or a Slurm job id");
  HostFlags remote;
  remote.declare(flags);
  flags.parse();
  if (const auto there = remote.find(typed)) {
    if (there->id.empty() || client::Record::read(there->id).state != client::State::sending)
      return there->ask({"cancel"});
    client::Tasks(there->host).cancel(there->id);
    return kSuccess;
  }

  const RunFolder run = find_run(typed);
  const RunStatus status = current_status(run);
  if (has_ended(status.state)) {
    say(fmt::format("the run has already ended: {}", to_text(status.state)));
  } else if (status.submitted && !status.job_id.empty()) {
    slurm::ask({"scancel", status.job_id});
  } else if (status.host == os::host_name() && status.pid > 0) {
    if (kill(status.pid, SIGTERM) != 0) os::throw_errno("cannot signal the run's coordinator");
    kill(status.pid, SIGCONT);
  } else if (!status.job_id.empty()) {
    // Not scancel, as a `weft run` may be only one part of the user's own job.
    slurm::ask({"srun", "--jobid=" + status.job_id, "--overlap", "--nodes=1", "--ntasks=1",
                "--nodelist=" + status.host, "sh", "-c", fmt::format("kill {}", status.pid)});
  } else {
    throw InputError(fmt::format("the run is on {}; cancel it there", status.host));
  }
  return kSuccess;
}

}  // namespace weft::cli
