#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/os/process.hpp"

// weft talks to Slurm through its commands, so that the program need not match Slurm's version.
namespace weft::slurm {

/// Whether this machine is set up as part of a cluster.
bool is_configured();

/// What the command prints. Throws with Slurm's own words if it fails.
std::string ask(const os::Arguments& command);

/// The Name=value words of one of scontrol's lines.
std::map<std::string, std::string> fields_of(std::string_view line);

/// From `scontrol show config`, which is asked once.
std::string setting(std::string_view name);
bool has_job_submit_plugin();

/// This process's environment, without the variables that describe the job around it.
std::vector<std::string> environment_outside_job();

}  // namespace weft::slurm
