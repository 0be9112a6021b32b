#include <set>

#include <fmt/core.h>

#include "app/workflow/input_files.hpp"
#include "app/workflow/past_runs.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "planner/model/needs.hpp"
#include "report/data/json.hpp"
#include "runtime/coordinator/preflight.hpp"

namespace weft::cli {

namespace {

/// A task may yet write them anew, so their mistakes are only warnings.
void check_what_it_would_read(const WorkflowFile& file) {
  const Workflow& workflow = file.workflow;
  std::set<Source> told;
  for (const auto& [task, expansion] : workflow.expansions) {
    for (const Source& source : expansion.sources) {
      const bool is_absent =
          workflow.graph.parents(task).empty() && content_now(source, file.folder()).empty();
      if (!is_absent || !told.insert(source).second || told.size() > 10) continue;
      say(fmt::format("warning: {}:{}: {} '{}', and the task waits for no other", workflow.source,
                      workflow.step_of(task).line,
                      source.kind == Source::Kind::glob ? "no file matches" : "there is nothing in",
                      source.path));
    }
  }
  const ExpectedWorkflow foreseen = PastRuns(file, false).expand_as_expected(file.workflow);
  if (!foreseen.endless.empty()) throw FileError(foreseen.endless);
  for (const std::string& mistake : std::set(foreseen.mistakes.begin(), foreseen.mistakes.end()))
    say("warning: " + mistake);
}

}  // namespace

int check_command(Flags& flags) {
  std::string path;
  std::string platform;
  bool json = false;
  bool list = false;
  flags.required("FILE", path, "The workflow");
  flags.option("--platform", "FILE", platform,
               "Also check this platform, and that its nodes can hold every task");
  flags.flag("--json", json, "Print the counts as JSON");
  flags.flag("--tasks", list, "Print JSON that also lists every task as it was expanded, parents first");
  flags.parse();

  const WorkflowFile file = WorkflowFile::read(path);
  const Workflow& workflow = file.workflow;
  if (!platform.empty()) require_needs_met(workflow, load_platform(platform));
  for (const std::string& warning : workflow.allocation_warnings) say("warning: " + warning);
  if (!workflow.expansions.empty()) check_what_it_would_read(file);
  // Not a mistake in the file: the data may come later, or lie on another machine.
  for (const FileError& missing : find_missing_inputs(workflow, file.folder()))
    say(fmt::format("warning: {}", missing.what()));
  print_result(json || list
                   ? report::check_json(workflow, list)
                   : fmt::format("{}: {}, {}, no mistakes\n", path, counted(workflow.tasks.size(), "task"),
                                 counted(workflow.graph.dependency_count(), "edge")));
  return kSuccess;
}

}  // namespace weft::cli
