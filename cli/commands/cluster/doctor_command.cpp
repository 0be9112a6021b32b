#include <array>

#include <fmt/core.h>

#include "app/doctor/host_diagnosis.hpp"
#include "app/doctor/node_diagnosis.hpp"
#include "app/doctor/own_node_diagnosis.hpp"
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

/// The doctor runs these parts of itself on each node.
int check_own_node(const std::string& part, const os::Arguments& arguments) {
  if (part == "file") {
    print_result(fmt::format("{}\n", static_cast<int>(app::visibility_of(arguments.at(0)))));
    return kSuccess;
  }
  const app::NodeQuestions questions{arguments.at(0), arguments.at(1), arguments.at(2), part == "gpu-node"};
  return print_findings(app::diagnose_this_node(questions)) ? kSuccess : kRunFailed;
}

}  // namespace

int doctor_command(Flags& flags) {
  std::string part;
  std::string account;
  std::string partition;
  std::string qos;
  bool skips_nodes = false;
  flags.option("-A,--account", "NAME", account,
               "Check with this account (default: $SBATCH_ACCOUNT, or your default)");
  flags.option("-p,--partition", "NAME", partition,
               "Check this partition (default: $SBATCH_PARTITION, or the site's default)");
  flags.option("-q,--qos", "NAME", qos, "Check with this QOS (default: $SBATCH_QOS, or your default)");
  flags.flag("--no-nodes", skips_nodes, "Check only this host, and ask Slurm for no nodes");
  flags.hidden_option("--part", part);
  os::Arguments passed_on =
      flags.take_passed_on("Other flags for salloc go after --, as in: weft doctor -p gpu -- --gres=gpu:1");
  flags.parse();

  if (!part.empty() && part != "nodes") return check_own_node(part, passed_on);
  for (const auto& [flag, value] :
       {std::pair("--account=", account), {"--partition=", partition}, {"--qos=", qos}}) {
    if (!value.empty()) passed_on.insert(passed_on.begin(), flag + value);
  }
  const app::TrialJob job(std::move(passed_on));
  ConsoleObserver console;
  bool is_well = true;
  if (part.empty()) {
    if (const auto fault = app::find_slurm_fault()) {
      print_findings({*fault});
      return kRunFailed;
    }
    is_well = print_findings(app::diagnose_submit_host(os::this_program(), job, console));
  }
  if (!skips_nodes) {
    const app::NodeDiagnosis nodes = app::diagnose_nodes(os::this_program(), job, console);
    print_result(nodes.printed);
    is_well &= print_findings(nodes.findings) && !nodes.has_printed_fault;
  }
  return is_well ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
