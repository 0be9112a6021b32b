#include "app/status/cancel.hpp"

#include <csignal>

#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "base/os/host.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

void cancel_run(const RunFolder& run, Observer& observer) {
  const RunStatus status = current_status(run);
  if (has_ended(status.state)) {
    observer.on_notice(fmt::format("the run has already ended: {}", to_text(status.state)));
  } else if (status.submitted && !status.job_id.empty()) {
    slurm::ask({"scancel", status.job_id});
  } else if (status.host == os::host_name() && status.pid > 0) {
    if (kill(status.pid, SIGTERM) != 0) os::throw_errno("cannot signal the run's coordinator");
    kill(status.pid, SIGCONT);
  } else if (!status.job_id.empty()) {
    // scancel would end the user's own job, of which this `weft run` may be only one part.
    slurm::ask({"srun", "--jobid=" + status.job_id, "--overlap", "--nodes=1", "--ntasks=1",
                "--nodelist=" + status.host, "sh", "-c", fmt::format("kill {}", status.pid)});
  } else {
    throw InputError(fmt::format("the run is on {}; cancel it there", status.host));
  }
}

}  // namespace weft::app
