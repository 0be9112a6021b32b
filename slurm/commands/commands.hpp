#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/os/process.hpp"

// weft talks to Slurm through its commands, so that the program need not match Slurm's version.
namespace weft::slurm {

/// Says whether this machine is set up as part of a cluster.
bool is_configured();

/// Runs the command and gives what it prints. Throws with Slurm's own words if it fails.
std::string ask(const os::Arguments& command);

/// Gives the Name=value words of one of scontrol's lines.
std::map<std::string, std::string> fields_of(std::string_view line);

/// Reads a value from `scontrol show config`, which runs only once.
std::string setting(std::string_view name);
bool has_job_submit_plugin();

/// Gives this process's environment, without the variables that describe the job around it.
std::vector<std::string> environment_outside_job();

}  // namespace weft::slurm
