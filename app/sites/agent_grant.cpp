#include "app/sites/agent_grant.hpp"

#include <fmt/format.h>

#include "agent/memory/cgroup.hpp"
#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "runtime/output/output_log.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"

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

os::Arguments agent_command_for(const os::Path& weft_program, const slurm::JobGrant& grant) {
  std::map<std::int64_t, std::vector<std::string>> nodes_with;
  for (const auto& [node, share] : grant.shares) {
    if (share.memory) nodes_with[share.memory->count].push_back(node);
  }
  os::Arguments command{weft_program, "agent", "--scratch=" + slurm::setting("TmpFS")};
  for (const auto& [bytes, nodes] : nodes_with)
    command.push_back(fmt::format("--memory={}={}B", compress_hostlist(nodes), bytes));
  return command;
}

agent::Grant grant_for_agent(const AgentConfig& config) {
  agent::Grant grant{.node = config.node, .cores = config.cores, .gpus = config.gpus};
  if (!config.task_log.empty()) {
    grant = {.node = slurm::StepShare::of_this_process().node, .is_job_of_one_task = true};
  } else if (grant.node.empty()) {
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
  if (!config.further_job.empty()) {
    grant.alias = config.further_job + "." + os::variable("SLURM_NODEID").value_or("0");
    grant.own_log_name = config.task_log.empty()
                             ? agent_log_name(grant.node, os::variable("SLURM_JOB_ID").value_or(""))
                             : config.task_log;
  }
  return grant;
}

}  // namespace weft::app
