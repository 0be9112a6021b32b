#pragma once

#include "agent/agent.hpp"
#include "runtime/wire/messages.pb.h"

// What tells a task its part of the allocation, each as NAME=value.
namespace weft {

/// Slurm's own, as if the task were a job of that size.
std::vector<std::string> slurm_variables_for(const wire::StartTask& task, const Grant& grant);
/// The same for a batch script that runs outside a job, with those that a job would have given it.
std::vector<std::string> slurm_variables_without_slurm(const wire::StartTask& task, Grant grant);
/// Whether one of the agent's own describes more than any task has.
bool describes_whole_job(std::string_view entry);
std::vector<std::string> gpu_variables_for(const wire::StartTask& task);

}  // namespace weft
