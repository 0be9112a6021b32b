#include "app/sites/agent_grant.hpp"
#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {
namespace {

constexpr const char* kScratchHelp = "The node's own disk, unless $TMPDIR says otherwise";

}  // namespace

int agent_command(Flags& flags) {
  app::AgentConfig config{.scratch = "/tmp"};
  std::optional<int> cores;
  std::vector<std::string> memory;
  flags.option("--node", "NAME", config.node,
               "Its name; if left out, it is in a Slurm step and takes that step's share");
  flags.count("--cores", limits::kCores, cores, "Its cores");
  flags.list("--gpu", "NAME", config.gpus, "One of its GPUs");
  flags.list("--memory", "NODES=SIZE", memory, "The memory that the job has on each of these nodes");
  flags.option("--scratch", "DIR", config.scratch, kScratchHelp);
  flags.parse();

  config.cores = cores.value_or(1);
  for (const std::string& entry : memory) {
    const std::size_t equals = entry.rfind('=');
    const Bytes size = parse_size(entry.substr(equals + 1));
    for (const std::string& node : expand_hostlist(entry.substr(0, equals), limits::kNodes))
      config.memory.emplace(node, size);
  }
  return agent::run_agent(app::grant_for_agent(config));
}

int task_command(Flags& flags) {
  std::string order;
  std::string scratch = "/tmp";
  flags.required("ORDER", order, "The file that describes it");
  flags.option("--scratch", "DIR", scratch, kScratchHelp);
  flags.parse();

  agent::run_task_job(app::grant_for_task_job(scratch), order, app::time_left_in_job);
  return kSuccess;
}

}  // namespace weft::cli
