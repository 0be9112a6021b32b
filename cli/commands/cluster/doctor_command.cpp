#include <array>

#include <fmt/core.h>

#include "app/doctor/host_diagnosis.hpp"
#include "app/doctor/node_diagnosis.hpp"
#include "base/os/host.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {
namespace {

/// Returns true if none of them is a fault.
bool print_findings(const std::vector<app::Finding>& findings) {
  constexpr auto kMarks = std::to_array<std::string_view>({"ok", "note", "FAULT"});
  for (const app::Finding& finding : findings) {
    print_result(fmt::format("{:6} {:11} {}\n", kMarks.at(finding.level), finding.subject, finding.what) +
                 (finding.mend.empty() ? "" : fmt::format("{:18} mend: {}\n", "", finding.mend)));
  }
  return !has_fault(findings);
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

  if (part == "disk")
    return print_findings(app::diagnose_this_node(salloc_flags.at(0), salloc_flags.at(1))) ? kSuccess
                                                                                           : kRunFailed;

  ConsoleObserver console;
  bool is_well = true;
  if (part.empty()) {
    if (const auto fault = app::find_slurm_fault()) {
      print_findings({*fault});
      return kRunFailed;
    }
    is_well = print_findings(app::diagnose_submit_host(os::this_program(), console));
  }
  if (!skips_nodes) {
    const app::NodeDiagnosis nodes = app::diagnose_nodes(os::this_program(), salloc_flags, console);
    print_result(nodes.printed);
    is_well &= print_findings(nodes.findings) && !nodes.has_printed_fault;
  }
  return is_well ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
