#pragma once

#include "app/config/run_config.hpp"
#include "base/os/process.hpp"

// weft runs itself in batch jobs and on other hosts. cli/flags/run_flags.cpp reads the flags that this
// writes.
namespace weft::app {

/// The weft program exits with this status when it refuses its input.
inline constexpr int kBadInputStatus = 2;

/// Gives flags that mean the same as `config`, in whatever folder their process starts. Defaults are left
/// out.
os::Arguments to_flags(const RunConfig& config);

/// All that the user said when submitting a workflow. Every job of the run gets it on its command line.
struct SubmittedWorkflow {
  std::string path;
  RunConfig config;
  os::Arguments sbatch_flags;
};

/// Gives the command line of `weft job` or `weft rescue`.
os::Arguments job_arguments(const std::string& subcommand, const SubmittedWorkflow& submitted);

}  // namespace weft::app
