#pragma once

#include "weft/os/process.hpp"
#include "weft/sbatch/command_line.hpp"

// A job that goes on with the run of another.
namespace weft::slurm {

/// The first job's sbatch flags, less those that were only about its own start, and clear of these nodes.
os::Arguments successor_flags(const sbatch::CommandLine& first, const std::vector<std::string>& avoided);

/// Ours, less what describes the job around us.
std::vector<std::string> successor_environment();

}  // namespace weft::slurm
