#include "app/jobs/job_host.hpp"
#include "app/sites/agent_grant.hpp"
#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "cli/commands/subcommands.hpp"

namespace weft::cli {

int agent_command(Flags& flags) {
  app::AgentConfig config{.scratch = "/tmp"};
  std::optional<int> cores;
  std::vector<std::string> memory;
  flags.option("--node", "NAME", config.node,
               "Its name; if left out, it is in a Slurm step and takes that step's share");
  flags.count("--cores", limits::kCores, cores, "Its cores");
  flags.list("--gpu", "NAME", config.gpus, "One of its GPUs");
  flags.list("--memory", "NODES=SIZE", memory, "The memory that the job has on each of these nodes");
  flags.option("--scratch", "DIR", config.scratch, "The node's own disk, unless $TMPDIR says otherwise");
  flags.option("--task-log", "NAME", config.task_log, "The name of its log, if its job is for one task");
  flags.option("--of-job", "NAME", config.further_job,
               "The run's name for its job, if that is a further one");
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

int further_job_command(Flags& flags) {
  std::string run;
  std::string name;
  flags.required("RUN", run, "The run folder");
  flags.required("NAME", name, "The run's name for this job");
  flags.parse();
  app::host_further_job(RunFolder(run), name);
  return kSuccess;
}

}  // namespace weft::cli
