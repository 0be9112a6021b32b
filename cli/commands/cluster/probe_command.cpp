#include "app/sites/measurement.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/run_flags.hpp"
#include "report/data/platform_file.hpp"

namespace weft::cli {

int probe_command(Flags& flags) {
  std::string output;
  bool json = false;
  app::ProbeConfig config;
  flags.option("-o,--output", "FILE", output, "Write the platform to this file");
  flags.flag("--json", json, "Write it as JSON");
  flags.flag("--site", config.is_for_site,
             "Add these nodes to the platform beside slurm.conf, which all users plan from");
  declare_local_agents(flags, config.local);
  flags.parse();

  ConsoleObserver console;
  const Platform measured = app::measure_platform(config, console);
  write_result(output, json ? report::platform_json(measured) : report::platform_yaml(measured));
  return kSuccess;
}

}  // namespace weft::cli
