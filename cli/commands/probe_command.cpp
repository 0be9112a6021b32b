

#include <unistd.h>

#include "app/planning/known_speeds.hpp"
#include "app/sites/site.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "report/data/platform_file.hpp"
#include "slurm/syntax/site_policy.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int probe_command(Flags& flags) {
  std::string output;
  bool json = false;
  LocalAgents local;
  flags.option("-o,--output", "FILE", output, "Write the platform to this file");
  flags.flag("--json", json, "Write it as JSON");
  bool for_site = false;
  flags.flag("--site", for_site,
             "Add these nodes to the platform beside slurm.conf, which all users plan from");
  local.declare(flags);
  flags.parse();

  os::SignalQueue signals;
  const auto site = choose_site(local, "");
  if (for_site && site->job_id().empty())
    throw InputError(
        "--site measures an allocation, as in: salloc -N 16 --exclusive --mem=0 weft probe --site");
  if (for_site && access(sbatch::site_folder().c_str(), W_OK) != 0)
    throw InputError("--site writes in " + sbatch::site_folder().native() +
                     ", which only the site's admin may do");
  Fleet fleet(site->launch(), std::nullopt, {}, signals);
  site->probe(fleet, true);
  for (const NodeId node : fleet.nodes()) {
    if (!fleet.is_up(node))
      throw std::runtime_error("cannot measure " + fleet.name(node) + ": its agent is lost");
  }
  // A partition's weights are no property of its nodes.
  Platform measured = site->platform();
  for (Node& node : measured.nodes) node.tariff.reset();
  if (for_site) say("wrote " + add_to_site_platform(measured).native());
  write_result(output, json ? report::platform_json(measured) : report::platform_yaml(measured));
  return kSuccess;
}

}  // namespace weft::cli
