#include "app/sites/agent_grant.hpp"

#include "agent/memory/cgroup.hpp"
#include "base/os/host.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
namespace {

/// Where the site hides its nodes, only this shows how much of a whole node's memory the job has.
std::optional<std::int64_t> enforced_memory() {
  std::optional<std::int64_t> least;
  for (const agent::Cgroup& group : agent::Cgroup::own().with_ancestors()) {
    if (const auto limit = group.limit()) least = std::min(*limit, least.value_or(*limit));
  }
  return least;
}

}  // namespace

std::string local_disk(const std::string& site_folder) {
  const std::string temporary = os::variable("TMPDIR").value_or("");
  // Slurm sets TMPDIR to /tmp where the user left it unset, whatever its own TmpFS is.
  return temporary.empty() || temporary == "/tmp" ? site_folder : temporary;
}

agent::Grant grant_for_agent(const AgentConfig& config) {
  agent::Grant grant{.node = config.node, .cores = config.cores, .gpus = config.gpus};
  if (grant.node.empty()) {
    const slurm::StepShare share = slurm::StepShare::of_this_process();
    grant = {.node = share.node,
             .cores = share.cores,
             .threads_per_core = share.threads_per_core,
             .memory_bytes = enforced_memory(),
             .exclusive_cores = true,
             .gpus = share.gpus};
  }
  if (config.memory.contains(grant.node)) grant.memory_bytes = config.memory.at(grant.node).count;
  grant.scratch = local_disk(config.scratch);
  return grant;
}

agent::Grant grant_for_task_job(const std::string& scratch) {
  return {.node = slurm::StepShare::of_this_process().node,
          .scratch = local_disk(scratch),
          .is_job_of_one_task = true};
}

Seconds time_left_in_job() {
  return slurm::JobTime::of(os::variable("SLURM_JOB_ID").value_or("")).left.value_or(kNever);
}

}  // namespace weft::app
