#pragma once

#include "agent/agent.hpp"
#include "runtime/wire/messages.pb.h"

// Makes the variables that tell a task its part of the allocation, each as NAME=value.
namespace weft::agent {

/// Returns Slurm's own variables, as if the task were a job of that size.
std::vector<std::string> slurm_variables_for(const wire::StartTask& task, const Grant& grant);
/// Returns the same for a batch script that runs outside a job, with those that a job would have added.
std::vector<std::string> slurm_variables_without_slurm(const wire::StartTask& task, Grant grant);
/// Whether a variable that the agent inherited describes the whole job, and so would mislead a task.
bool describes_whole_job(std::string_view entry);
std::vector<std::string> gpu_variables_for(const wire::StartTask& task);

}  // namespace weft::agent
