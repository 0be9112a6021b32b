#include "app/sites/agent_grant.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {
namespace {

constexpr const char* kScratchHelp = "The node's own disk, unless $TMPDIR says otherwise";

}  // namespace

int agent_command(Flags& flags) {
  app::AgentConfig config{.scratch = "/tmp"};
  std::optional<int> cores;
  std::vector<std::string> gpus;
  flags.option("--node", "NAME", config.node,
               "Its name; if left out, it is in a Slurm step and takes that step's share");
  flags.count("--cores", limits::kCores, cores, "Its cores");
  flags.list("--gpus", "NODE=LIST", gpus, "That node's GPUs, unless its step names them");
  flags.option("--scratch", "DIR", config.scratch, kScratchHelp);
  flags.parse();

  config.cores = cores.value_or(1);
  for (const std::string& entry : gpus) {
    // A node's name may hold an equals sign, and a list of GPUs does not.
    if (const std::size_t equals = entry.rfind('='); equals != std::string::npos)
      config.gpus.emplace(entry.substr(0, equals), split(entry.substr(equals + 1), ','));
  }
  return agent::run_agent(app::grant_for_agent(config));
}

int task_command(Flags& flags) {
  std::string order;
  std::string scratch = "/tmp";
  flags.required("ORDER", order, "The file that describes it");
  flags.option("--scratch", "DIR", scratch, kScratchHelp);
  flags.parse();

  agent::run_task_job(app::grant_for_task_job(scratch), order);
  return kSuccess;
}

}  // namespace weft::cli
