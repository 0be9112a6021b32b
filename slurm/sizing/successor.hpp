#pragma once

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"

// A successor is a job that goes on with the run of another.
namespace weft::slurm {

/// Gives the first job's sbatch flags without those that were only about its own start. They keep the
/// successor off the `avoided` nodes.
os::Arguments successor_flags(const sbatch::CommandLine& first, const std::vector<std::string>& avoided);

}  // namespace weft::slurm
