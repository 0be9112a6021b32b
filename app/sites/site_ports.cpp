#include "app/sites/site_ports.hpp"

#include <sstream>

#include "slurm/commands/commands.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {

wire::Listening site_ports() {
  const auto own = slurm::site_policy().ports;
  auto [lowest, highest] = own.value_or(std::pair(0, 0));
  // scontrol shows 0-0 if it is not set.
  if (char dash = 0; !own) std::istringstream(slurm::setting("SrunPortRange")) >> lowest >> dash >> highest;
  wire::Listening listening;
  listening.set_lowest_port(lowest);
  listening.set_highest_port(highest);
  listening.set_setting(own ? "Ports in weft.conf" : "SrunPortRange in slurm.conf");
  return listening;
}

}  // namespace weft::app
