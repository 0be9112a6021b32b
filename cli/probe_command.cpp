

#include "weft/cli/console.hpp"
#include "weft/cli/site.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/report/platform_file.hpp"

namespace weft::cli {

int probe_command(Flags& flags) {
  std::string output;
  bool json = false;
  LocalAgents local;
  flags.option("-o,--output", "FILE", output, "Write the platform to this file");
  flags.flag("--json", json, "Write it as JSON");
  local.declare(flags);
  flags.parse();

  os::SignalQueue signals;
  const auto site = choose_site(local, "");
  Fleet fleet(site->launch(), std::nullopt, {}, signals);
  site->survey(fleet, true);
  for (const NodeId node : fleet.nodes()) {
    if (!fleet.is_up(node))
      throw std::runtime_error("cannot measure " + fleet.name(node) + ": its agent is lost");
  }
  write_result(output,
               json ? report::platform_json(site->platform()) : report::platform_yaml(site->platform()));
  return kSuccess;
}

}  // namespace weft::cli
