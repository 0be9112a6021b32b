#pragma once

#include "agent/agent.hpp"
#include "runtime/wire/messages.pb.h"

// Makes the variables that tell a task its part of the allocation, each as NAME=value.
namespace weft::agent {

/// Returns Slurm's own variables, as if the task were a job of that size.
std::vector<std::string> slurm_variables_for(const wire::StartTask& task, const Grant& grant);
/// Returns the same for a batch script that runs outside a job, with those that a job would have added.
std::vector<std::string> slurm_variables_without_slurm(const wire::StartTask& task, Grant grant);
/// Whether an inherited variable describes the whole job or a step, and so would mislead a task.
bool describes_job_or_step(std::string_view entry);
/// Whether srun sets this variable from the agents' options, so that a task's own srun would take them over.
bool repeats_option_of_agents_step(std::string_view entry);

}  // namespace weft::agent
