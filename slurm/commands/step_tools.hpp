#pragma once

#include "slurm/commands/allocation.hpp"

namespace weft::slurm {

/// Gives the text of tools/srun, with srun's options filled in.
std::string srun_wrapper();

/// Writes the scripts of tools/ into a folder that all nodes see. It gives the folder for tasks' PATH.
os::Path write_step_tools(const os::Path& folder, const Allocation& allocation);
/// Does the same for scripts that run outside a job. The path is empty if this machine has no Slurm.
os::Path write_tools_without_job(const os::Path& folder);

}  // namespace weft::slurm
