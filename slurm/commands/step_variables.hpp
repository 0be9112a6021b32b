#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"

// srun takes most of its options from variables too. A job inherits them from its user's shell, from the job
// that it was submitted in, and from sbatch, and they may contradict each other or the agents' step.
namespace weft::slurm {

/// Gives the words that, put before srun, keep all such variables in this environment from it.
os::Arguments without_srun_variables(const std::vector<std::string>& environment);

/// Gives those of them that tasks should get back, each as NAME=value.
std::vector<std::string> srun_variables_for_tasks(const std::vector<std::string>& environment);

}  // namespace weft::slurm
