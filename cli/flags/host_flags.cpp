#include "cli/flags/host_flags.hpp"

namespace weft::cli {

void declare_host(Flags& flags, app::HostConfig& host) {
  flags.option("--host", "HOST", host.name, "A cluster's login node, as ssh takes it");
  flags.option("--remote-weft", "PATH", host.program, "weft there, if a login shell does not find it");
}

void declare_remote_dir(Flags& flags, app::HostConfig& host) {
  flags.option("--remote-dir", "DIR", host.folder, "Where jobs' files go there; ~/weft-jobs if never given");
}

}  // namespace weft::cli
