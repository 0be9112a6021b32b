#pragma once

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"

// A job that goes on with the run of another.
namespace weft::slurm {

/// The first job's sbatch flags, less those that were only about its own start, and clear of these nodes.
os::Arguments successor_flags(const sbatch::CommandLine& first, const std::vector<std::string>& avoided);

}  // namespace weft::slurm
