#include "app/planning/plan_target.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/run_report.hpp"
#include "app/status/run_results.hpp"
#include "app/workflow/input_files.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/plan_flags.hpp"
#include "planner/analysis/planned_run.hpp"
#include "report/data/exports.hpp"
#include "report/html/page.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

std::string format_for(const std::string& given, const std::string& output) {
  const std::vector<std::string_view> known{"html", "csv", "perfetto", "wfformat"};
  if (std::ranges::count(known, given) > 0) return given;
  if (!given.empty())
    throw InputError("unknown format '" + given + "'" + suggestion_or_choices(given, known));
  const std::string extension = in_lower_case(os::Path(output).extension().native());
  if (extension == ".json")
    throw InputError("a trace and WfFormat are both JSON; give --format perfetto or --format wfformat");
  return extension == ".csv" ? "csv" : "html";
}

Workflow workflow_for_export(const RunFolder& run, const RunStatus& status) try {
  return workflow_of(run, status);
} catch (const InputError& mistake) {
  say(std::string("warning: it will list no files, as the workflow cannot be read here: ") + mistake.what());
  return {};
}

void deliver(const std::string& output, const std::string& text) {
  write_result(output, text);
  if (!output.empty() && output != "-") print_result(output + "\n");
}

void report_run(const RunFolder& run, const std::string& format, const std::string& output) {
  for (const os::Path& own : {run.journal(), run.workflow(), run.platform()}) require_other_than(own, output);
  const RunStatus status = current_status(run);
  if (format == "html")
    return deliver(output.empty() ? (run.display_name() / run.report().filename()).native() : output,
                   page_of(run, status));
  if (format == "wfformat")
    return deliver(output, report::run_wfformat(status, workflow_for_export(run, status)));
  deliver(output, format == "csv" ? report::run_csv(status) : report::run_trace(status));
}

int report_there(const RemoteRun& run, const std::string& format, const std::string& output) {
  std::string text;
  const int status = run.ask({"report", "--format=" + format, "--output=-"}, {},
                             [&](std::string_view piece) { text += piece; });
  const std::string page =
      (run.id.empty() ? safe_name(os::Path(run.run).filename().native()) : run.id) + "-report.html";
  if (status == kSuccess) deliver(output.empty() && format == "html" ? page : output, text);
  return status;
}

}  // namespace

int report_command(Flags& flags) {
  std::string typed;
  std::string output;
  std::string format;
  std::string platform_file;
  std::string algorithm(kAutoAlgorithm);
  PlanFlags planning_flags;
  flags.option("RUN", "", typed, std::string(kRunHelp) + ". Or a workflow file, for its plan");
  flags.option("-o,--output", "FILE", output,
               "Where to write it, or - to print it. A page goes in the run's folder otherwise, and the rest "
               "is printed");
  flags.option("--format", "NAME", format, "html, csv, perfetto or wfformat");
  flags.option("--platform", "FILE", platform_file,
               "For a plan: the nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", algorithm, "For a plan: the scheduler");
  planning_flags.declare(flags);
  planning_flags.declare_objectives(flags);
  HostFlags remote;
  remote.declare(flags);
  flags.parse();
  format = format_for(format, output);
  if (!std::filesystem::is_regular_file(typed)) {
    if (!platform_file.empty())
      throw InputError("--platform is for the plan of a workflow file; a run has its own nodes");
    if (const auto there = remote.find(typed)) return report_there(*there, format, output);
    report_run(find_run(typed), format, output);
    return kSuccess;
  }

  if (remote.is_given()) throw InputError("--host is for the report of a run, and this is a workflow");
  if (format == "wfformat") throw InputError("WfFormat describes a run, and this is a workflow");
  for (const std::string& input : {typed, platform_file}) require_other_than(input, output);
  const Workflow workflow = planning_flags.load_workflow(typed);
  const PlanTarget target = plan_target(platform_file, workflow, algorithm, planning_flags.objectives());
  const Costs costs(workflow, target.platform, planning_flags.model());
  const Plan plan = plan_for(costs, planning_flags.options_for(algorithm), planning_flags.objectives());
  require_objectives_met(costs, plan);
  const RunStatus status = status_of_plan(costs, plan);
  if (format == "html") {
    deliver(output.empty() ? safe_name(workflow.name) + "-plan.html" : output,
            report::run_page(status, advise(status, target.platform)));
  } else {
    deliver(output, format == "csv" ? report::run_csv(status) : report::run_trace(status));
  }
  return kSuccess;
}

}  // namespace weft::cli
