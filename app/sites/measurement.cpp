#include "app/sites/measurement.hpp"

#include <unistd.h>

#include "app/planning/known_speeds.hpp"
#include "app/sites/site_choice.hpp"
#include "slurm/commands/site_files.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

Platform measure_platform(const ProbeConfig& config, Observer& observer) {
  os::SignalQueue signals;
  const auto site = choose_site({.weft_program = config.weft_program}, config.local, observer);
  if (config.is_for_site && site->job_id().empty())
    throw InputError(
        "--site measures an allocation, as in: salloc -N 16 --exclusive --mem=0 weft probe --site");
  if (config.is_for_site && access(slurm::site_folder().c_str(), W_OK) != 0)
    throw InputError("--site writes in " + slurm::site_folder().native() +
                     ", which only the site's admin may do");
  Fleet fleet(site->launch(), std::nullopt, {}, signals);
  site->probe(fleet, true);
  for (const NodeId node : fleet.nodes()) {
    if (!fleet.is_up(node))
      throw std::runtime_error("cannot measure " + fleet.name(node) + ": its agent is lost");
  }
  // Billing weights belong to the partition, not to its nodes.
  Platform measured = site->platform();
  for (Node& node : measured.nodes) node.tariff.reset();
  if (config.is_for_site) observer.on_notice("wrote " + add_to_site_platform(measured, observer).native());
  return measured;
}

}  // namespace weft::app
