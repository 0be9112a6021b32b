#pragma once

#include "slurm/commands/allocation.hpp"

namespace weft::slurm {

/// Writes the scripts of tools/ into a folder that all nodes see. Gives the one for tasks' PATH.
os::Path write_step_tools(const os::Path& folder, const Allocation& allocation);
/// The same for scripts that run outside a job. Empty if this machine has no Slurm.
os::Path write_tools_without_job(const os::Path& folder);

}  // namespace weft::slurm
