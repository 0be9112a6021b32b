#include "app/status/run_lookup.hpp"
#include "app/status/run_report.hpp"
#include "app/workflow/input_files.hpp"
#include "base/safe_name.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/flag_values.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/plan_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

using app::ReportFormat;

/// The order is that of ReportFormat.
std::vector<std::string_view> format_names() { return {"html", "csv", "perfetto", "wfformat"}; }

ReportFormat format_for(const std::string& given, const std::string& output) {
  if (!given.empty()) return parse_choice<ReportFormat>("format", given, format_names());
  const std::string extension = in_lower_case(os::Path(output).extension().native());
  if (extension == ".json")
    throw InputError("a trace and WfFormat are both JSON; give --format perfetto or --format wfformat");
  return extension == ".csv" ? ReportFormat::csv : ReportFormat::html;
}

/// Without an `output`, a page goes to `usual_page`, and any other format is printed.
void deliver(const std::string& text, ReportFormat format, const std::string& output,
             const std::string& usual_page) {
  const std::string& file = output.empty() && format == ReportFormat::html ? usual_page : output;
  write_result(file, text);
  if (!file.empty() && file != "-") print_result(file + "\n");
}

void report_run(const RunFolder& run, ReportFormat format, const std::string& output) {
  for (const os::Path& own : {run.journal(), run.workflow(), run.platform()})
    app::require_other_than(own, output);
  ConsoleObserver console;
  deliver(app::report_of_run(run, format, console), format, output,
          run.display_name() / run.report().filename());
}

void report_plan(const std::string& path, const app::PlanConfig& config, ReportFormat format,
                 const std::string& output) {
  if (format == ReportFormat::wfformat) throw InputError("WfFormat describes a run, and this is a workflow");
  for (const std::string& input : {path, config.platform_file.native()})
    app::require_other_than(input, output);
  ConsoleObserver console;
  const auto problem = app::PlanningProblem::load(path, config, app::Clouds::refuse, console);
  deliver(app::report_of_plan(problem, format), format, output,
          safe_name(problem.workflow().name) + "-plan.html");
}

int report_there(const app::RemoteRun& run, ReportFormat format, const std::string& output) {
  const std::string name(format_names().at(static_cast<std::size_t>(format)));
  std::string text;
  const int status = run.run_weft(
      {"report", "--format=" + name, "--output=-"}, {}, [&](std::string_view part) { text += part; },
      print_to_stderr);
  const std::string page =
      (run.id.empty() ? safe_name(os::Path(run.run).filename().native()) : run.id) + "-report.html";
  if (status == kSuccess) deliver(text, format, output, page);
  return status;
}

}  // namespace

int report_command(Flags& flags) {
  std::string typed;
  std::string output;
  std::string format_name;
  PlanFlags planning_flags;
  flags.option("RUN", "", typed, std::string(kRunHelp) + ". Or a workflow file, for its plan");
  flags.option("-o,--output", "FILE", output,
               "Where to write it, or - to print it. A page goes in the run's folder otherwise, and the rest "
               "is printed");
  flags.option("--format", "NAME", format_name, "html, csv, perfetto or wfformat");
  flags.option("--platform", "FILE", planning_flags.platform,
               "For a plan: the nodes; if left out, the cluster's or this machine");
  flags.option("--algorithm", "NAME", planning_flags.algorithm, "For a plan: the scheduler");
  planning_flags.declare(flags);
  planning_flags.declare_objectives(flags);
  app::HostConfig host;
  declare_host(flags, host);
  flags.parse();

  const ReportFormat format = format_for(format_name, output);
  if (std::filesystem::is_regular_file(typed)) {
    if (host.is_given()) throw InputError("--host is for the report of a run, and this is a workflow");
    report_plan(typed, planning_flags.config(), format, output);
    return kSuccess;
  }
  if (!planning_flags.platform.empty())
    throw InputError("--platform is for the plan of a workflow file; a run has its own nodes");
  if (const auto there = app::find_remote_run(host, typed)) return report_there(*there, format, output);
  report_run(app::find_run(typed), format, output);
  return kSuccess;
}

}  // namespace weft::cli
