#pragma once

#include "base/os/files.hpp"
#include "slurm/commands/job_grant.hpp"

namespace weft::slurm {

/// Writes the scripts of tools/ into a folder that all nodes see. It gives the folder for tasks' PATH.
os::Path write_step_tools(const os::Path& folder, const JobGrant& grant);
/// Does the same for scripts that run outside a job. The path is empty if this machine has no Slurm.
os::Path write_tools_without_job(const os::Path& folder);

}  // namespace weft::slurm
