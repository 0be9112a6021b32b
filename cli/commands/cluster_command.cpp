#include "app/sites/cluster_description.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/host_flags.hpp"
#include "report/text/cluster.hpp"

namespace weft::cli {

int cluster_command(Flags& flags) {
  HostFlags remote;
  bool json = false;
  remote.declare(flags);
  flags.flag("--json", json, "Print JSON");
  flags.parse();
  const ClusterInfo cluster =
      remote.is_given() ? client::Tasks(remote.host()).describe_cluster() : describe_this_cluster();
  print_result(json ? report::cluster_json(cluster) : report::cluster_text(cluster));
  return kSuccess;
}

}  // namespace weft::cli
