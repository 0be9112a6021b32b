#pragma once

#include <map>

#include "agent/agent.hpp"
#include "weft/base/units.hpp"

namespace weft::app {

/// Gives the folder for this node's $WEFT_LOCAL, unless the run names one. `site_folder` is Slurm's TmpFS.
std::string local_disk(const std::string& site_folder);

struct AgentConfig {
  /// If this is empty, the agent is in a Slurm step, and takes the step's share of its node.
  std::string node;
  int cores = 1;
  std::vector<std::string> gpus;
  /// What the job has on each node where Slurm sets a limit. A step is not told that.
  std::map<std::string, Bytes> memory;
  std::string scratch;
};

/// Works out what an agent in this process may use of its node.
agent::Grant grant_for_agent(const AgentConfig& config);

/// Does the same for a process that is the Slurm job of one task.
agent::Grant grant_for_task_job(const std::string& scratch);

/// Asks Slurm how long the job around this process may still run.
Seconds time_left_in_job();

}  // namespace weft::app
