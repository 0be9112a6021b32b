#include "cli/commands/dispatch.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/os/files.hpp"
#include "base/os/logging.hpp"
#include "base/suggest.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

struct Subcommand {
  std::string_view name;
  int (*run)(Flags&);
  /// The summary is empty for the commands that users do not type.
  std::string_view summary;
  /// The help starts a group of commands here.
  std::string_view heading;
};

constexpr auto kSubcommands = std::to_array<Subcommand>({
    {"init", init_command, "Write a small working project to start from", "Every day"},
    {"check", check_command, "Find the mistakes in a workflow; run nothing"},
    {"run", run_command, "Run a workflow in the Slurm allocation around it, else on this machine"},
    {"submit", submit_command, "Submit a workflow to Slurm, like sbatch --dag but with no plugin"},
    {"status", status_command, "Show a run's progress, and predicted against actual"},
    {"show", show_command, "Show one task's command, files and attempts, and why it ran or waits"},
    {"logs", logs_command, "Print what a task printed"},
    {"shell", shell_command, "Open a shell with a task's folder, variables and software"},
    {"retry", retry_command, "Give a failed task of a live run another try"},
    {"cancel", cancel_command, "Stop a run, or one of its tasks"},
    {"report", report_command, "Write a page that explains a run or a plan, or export a run", "Now and then"},
    {"plan", plan_command, "Show where each task would run, and the predicted makespan"},
    {"history", history_command, "List past runs, and how far off each prediction was"},
    {"clean", clean_command, "Free the space of the files that weft has kept, or move stale outputs away"},
    {"accept", accept_command, "Make an edited or left-over output your own"},
    {"fetch", fetch_command, "Bring home the results of a run on a cluster that you reach by SSH"},
    {"graph", graph_command, "Draw a workflow as DOT or SVG"},
    {"cluster", cluster_command, "Show a cluster's partitions, nodes, cores and their states"},
    {"scale", scale_command, "Time one program at several sizes, and recommend one", "Seldom"},
    {"probe", probe_command, "Measure the allocation, or this machine, as a platform"},
    {"simulate", simulate_command, "Rehearse a run with noise and faults; run nothing"},
    {"compare", compare_command, "Find which algorithm suits these workflows and platforms"},
    {"pareto", pareto_command, "Show the plans that trade time against cost best"},
    {"learn", learn_command, "Take run times from sacct, Nextflow, Snakemake, WfFormat or a CSV"},
    {"convert", convert_command, "Write another tool's workflow or platform as weft's YAML"},
    {"doctor", doctor_command,
     "Check the plugins, your limits, the nodes and the network, and say how to mend each"},
    {"agent", agent_command},
    {"further-job", further_job_command},
    {"job", job_command},
    {"remote", remote_command},
    {"rescue", rescue_command},
    {"review-pin", review_pin_command},
    {"complete", complete_command},
    {"dag-job", dag_job_command},
    {"stand-in", stand_in_command},
    {sbatch::kPrepareCommand, sbatch_prepare_command},
    {sbatch::kConfirmCommand, sbatch_confirm_command},
});

std::string usage() {
  std::string text = "weft plans and runs workflows on Slurm clusters.\n\nUsage: weft COMMAND [--help]\n";
  for (const Subcommand& command : kSubcommands) {
    if (!command.heading.empty()) text += fmt::format("\n{}:\n", command.heading);
    if (!command.summary.empty()) text += fmt::format("  {:<8}  {}\n", command.name, command.summary);
  }
  return text;
}

int run_subcommand(const std::vector<std::string>& arguments) {
  const std::string& name = arguments.front();
  if (name == "--version") {
    print_result("weft " WEFT_VERSION "\n");
    return kSuccess;
  }
  if (name == "--help" || name == "-h" || name == "help") throw HelpRequested(usage());
  const auto* const command = std::ranges::find(kSubcommands, name, &Subcommand::name);
  if (command == kSubcommands.end()) {
    std::vector<std::string_view> names;
    for (const Subcommand& known : kSubcommands) {
      if (!known.summary.empty()) names.push_back(known.name);
    }
    throw InputError("unknown command '" + name + "'" + suggestion_or_choices(name, names));
  }
  Flags flags("weft " + name, std::string(command->summary), {arguments.begin() + 1, arguments.end()});
  return command->run(flags);
}

}  // namespace

int dispatch(const std::vector<std::string>& arguments) {
  os::open_standard_streams();
  os::log_nowhere();
  if (arguments.empty()) {
    print_to_stderr(usage());
    return kBadInput;
  }
  try {
    return run_subcommand(arguments);
  } catch (const HelpRequested& help) {
    print_result(help.what());
    return kSuccess;
  } catch (const FileError& mistake) {
    print_to_stderr(std::string(mistake.what()) + "\n");
    return kBadInput;
  } catch (const InputError& mistake) {
    say(mistake.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    say("out of memory; raise the limit of this shell or job, or split the workflow");
    return kRunFailed;
  } catch (const std::exception& failure) {
    say(failure.what());
    return kRunFailed;
  }
}

}  // namespace weft::cli
