#pragma once

#include <map>

#include "agent/agent.hpp"

namespace weft::app {

/// Gives the folder for this node's $WEFT_LOCAL, unless the run names one. `site_folder` is Slurm's TmpFS.
std::string local_disk(const std::string& site_folder);

struct AgentConfig {
  /// If this is empty, the agent is in a Slurm step, and takes the step's share of its node.
  std::string node;
  int cores = 1;
  /// The keys are node names. The list of a node counts only if its Slurm step names no GPUs.
  std::map<std::string, std::vector<std::string>> gpus;
  std::string scratch;
};

/// Works out what an agent in this process may use of its node.
agent::Grant grant_for_agent(const AgentConfig& config);

/// Does the same for a process that is the Slurm job of one task.
agent::Grant grant_for_task_job(const std::string& scratch);

}  // namespace weft::app
