#include "agent/agent.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::cli {

namespace {

constexpr const char* kScratchHelp = "The node's own disk, unless $TMPDIR says otherwise";

}  // namespace

std::string local_disk(const std::string& of_site) {
  const std::string temporary = os::variable("TMPDIR").value_or("");
  // Slurm sets TMPDIR to /tmp where the user left it unset, whatever its own TmpFS is.
  return temporary.empty() || temporary == "/tmp" ? of_site : temporary;
}

int agent_command(Flags& flags) {
  agent::Grant grant;
  std::string scratch = "/tmp";
  std::vector<std::string> gpus;
  flags.option("--node", "NAME", grant.node,
               "Its name; if left out, it is in a Slurm step and takes that step's share");
  flags.count("--cores", limits::kCores, grant.cores, "Its cores");
  flags.list("--gpus", "NODE=LIST", gpus, "That node's GPUs, unless its step names them");
  flags.option("--scratch", "DIR", scratch, kScratchHelp);
  flags.parse();

  if (grant.node.empty()) {
    const slurm::StepShare share = slurm::StepShare::of_this_process();
    grant = {.node = share.node, .cores = share.cores, .exclusive_cores = true, .gpus = share.gpus};
    if (share.memory) grant.memory_bytes = share.memory->count;
    slurm::forget_step_variables();
  }
  for (const std::string& entry : gpus) {
    if (grant.gpus.empty() && entry.starts_with(grant.node + "="))
      grant.gpus = split(entry.substr(grant.node.size() + 1), ',');
  }
  grant.scratch = local_disk(scratch);
  return agent::run_agent(grant);
}

int task_command(Flags& flags) {
  std::string order;
  std::string scratch = "/tmp";
  flags.required("ORDER", order, "The file that describes it");
  flags.option("--scratch", "DIR", scratch, kScratchHelp);
  flags.parse();
  agent::run_task_job({.node = slurm::StepShare::of_this_process().node,
                       .scratch = local_disk(scratch),
                       .is_job_of_one_task = true},
                      order);
  return kSuccess;
}

}  // namespace weft::cli
