#include "app/sites/cluster_description.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/host_flags.hpp"
#include "report/text/cluster.hpp"

namespace weft::cli {

int cluster_command(Flags& flags) {
  app::HostConfig host;
  bool json = false;
  declare_host(flags, host);
  flags.flag("--json", json, "Print JSON");
  flags.parse();

  ConsoleObserver console;
  const ClusterInfo cluster =
      host.is_given() ? client::Tasks(host.host()).describe_cluster() : app::describe_this_cluster(console);
  print_result(json ? report::cluster_json(cluster) : report::cluster_text(cluster));
  return kSuccess;
}

}  // namespace weft::cli
