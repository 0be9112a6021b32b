#include "app/doctor/diagnosis.hpp"
#include "base/os/host.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::cli {
namespace {

/// The coordinator of a run is on a node too, so the checks of ports start from one.
bool check_on_new_allocation(const os::Arguments& salloc_flags) {
  os::Arguments command{"salloc",      "--quiet",  "--job-name=weft-doctor",
                        "--nodes=1-4", "--time=3", "--immediate=20"};
  command.insert(command.end(), salloc_flags.begin(), salloc_flags.end());
  command.insert(command.end(), {"srun", "--nodes=1", "--ntasks=1", "--overlap", "--quiet",
                                 os::this_program(), "doctor", "--part", "nodes"});
  const os::Captured answer = os::capture(command);
  print_result(answer.output);
  if (!answer.output.empty()) return answer.code == 0;
  if (answer.errors.find("timed out") != std::string::npos || answer.errors.find("busy") != std::string::npos)
    return tell({Finding::note, "nodes", "none was free, so none was checked",
                 "run weft doctor inside salloc, or give salloc's flags after --"});
  return tell(
      {Finding::fault, "nodes", "none was checked: " + answer.errors.substr(0, answer.errors.find('\n')),
       "weft must be at the same path on every node; salloc's flags, such as an account, go after --"});
}

}  // namespace

int doctor_command(Flags& flags) {
  std::string part;
  bool skips_nodes = false;
  flags.flag("--no-nodes", skips_nodes, "Check only this host, and ask Slurm for no nodes");
  flags.hidden_option("--part", part);
  const os::Arguments salloc_flags =
      flags.take_passed_on("Flags for salloc go after --, as in: weft doctor -- -p gpu -N 8");
  flags.parse();
  if (part == "disk") return check_this_node(salloc_flags.at(0), salloc_flags.at(1)) ? kSuccess : kRunFailed;

  bool is_well = true;
  if (part.empty()) {
    if (!check_slurm()) return kRunFailed;
    is_well = check_submit_host();
  }
  if (const auto allocation = slurm::Allocation::around_us(); allocation && !skips_nodes) {
    is_well &= check_nodes(*allocation);
  } else if (!skips_nodes) {
    is_well &= check_on_new_allocation(salloc_flags);
  }
  return is_well ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
