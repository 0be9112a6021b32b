#include "weft/agent/agent.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/cluster/allocation.hpp"
#include "weft/model/limits.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {

int agent_command(Flags& flags) {
  Grant grant;
  std::string scratch = "/tmp";
  flags.option("--node", "NAME", grant.node,
               "Its name; if left out, it is in a Slurm step and takes that step's share");
  flags.count("--cores", limits::kCores, grant.cores, "Its cores");
  flags.option("--scratch", "DIR", scratch, "The node's own disk, unless $TMPDIR says otherwise");
  flags.parse();

  if (grant.node.empty()) {
    const slurm::StepShare share = slurm::StepShare::of_this_process();
    grant = {.node = share.node, .cores = share.cores, .exclusive_cores = true};
    if (share.memory) grant.memory_bytes = share.memory->count;
    slurm::forget_step_variables();
  }
  const std::string temporary = os::variable("TMPDIR").value_or("");
  // Slurm sets TMPDIR to /tmp where the user left it unset, whatever its own TmpFS is.
  grant.scratch = temporary.empty() || temporary == "/tmp" ? scratch : temporary;
  return run_agent(grant);
}

}  // namespace weft::cli
