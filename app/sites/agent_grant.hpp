#pragma once

#include <map>

#include "agent/agent.hpp"
#include "base/os/process.hpp"
#include "slurm/commands/job_grant.hpp"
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
  /// The run's name for the further job that the agent is in, if it is in one.
  std::string further_job;
  /// If this is not empty, that job is for one task, whose log has this name.
  std::string task_log;
};

/// Gives the command of an agent in a step of a job that has this grant.
os::Arguments agent_command_for(const os::Path& weft_program, const slurm::JobGrant& grant);

/// Works out what an agent in this process may use of its node.
agent::Grant grant_for_agent(const AgentConfig& config);

}  // namespace weft::app
