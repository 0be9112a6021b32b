#pragma once

#include "app/remote/remote_run.hpp"
#include "cli/flags/flags.hpp"

namespace weft::cli {

/// Declares --host and --remote-weft.
void declare_host(Flags& flags, app::HostConfig& host);
/// Declares --remote-dir, for the commands that send a job.
void declare_remote_dir(Flags& flags, app::HostConfig& host);

}  // namespace weft::cli
