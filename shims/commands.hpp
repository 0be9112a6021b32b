// Slurm's commands as a driver and its jobs get them. They are links to weft's program.
#pragma once

#include "base/os/process.hpp"

namespace weft::shims {

/// Acts as the command that `program` names, and gives its exit status. It gives nothing for any other name.
std::optional<int> run_if_named(const os::Path& program, const os::Arguments& arguments);

// Each gives its exit status, or throws an error to be printed.
int run_sacct(const os::Arguments& arguments);
int run_sbatch(const os::Arguments& arguments);
int run_scancel(const os::Arguments& arguments);
int run_scontrol(const os::Arguments& arguments);
int run_sinfo(const os::Arguments& arguments);
int run_squeue(const os::Arguments& arguments);
int run_srun(const os::Arguments& arguments);

}  // namespace weft::shims
