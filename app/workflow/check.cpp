#include "app/workflow/check.hpp"

#include <set>

#include <fmt/core.h>

#include "app/workflow/past_runs.hpp"
#include "planner/model/needs.hpp"
#include "runtime/coordinator/preflight.hpp"

namespace weft::app {
namespace {

/// A task may still rewrite the files that an expansion reads, so mistakes in them are only warnings.
void check_expansions(const WorkflowFile& file, Observer& observer) {
  const Workflow& workflow = file.workflow;
  std::set<Source> told;
  for (const auto& [task, expansion] : workflow.expansions) {
    for (const Source& source : expansion.sources) {
      const bool is_absent =
          workflow.graph.parents(task).empty() && content_now(source, file.folder()).empty();
      if (!is_absent || !told.insert(source).second || told.size() > 10) continue;
      observer.on_warning(fmt::format(
          "{}:{}: {} '{}', and the task waits for no other", workflow.source, workflow.step_of(task).line,
          source.kind == Source::Kind::glob ? "no file matches" : "there is nothing in", source.path));
    }
  }
  const ExpectedWorkflow expected = PastRuns(file.folder(), {}).expand_as_expected(file.workflow);
  if (!expected.endless.empty()) throw FileError(expected.endless);
  for (const std::string& mistake : std::set(expected.mistakes.begin(), expected.mistakes.end()))
    observer.on_warning(mistake);
}

}  // namespace

Workflow check_workflow(const std::string& path, const os::Path& platform_file, Observer& observer,
                        const Variables& parameters) {
  WorkflowFile file = WorkflowFile::read(path, observer, parameters);
  const Workflow& workflow = file.workflow;
  if (!platform_file.empty()) {
    const Platform platform = load_platform(platform_file, observer);
    fit_scripts(file.workflow, platform);
    require_needs_met(workflow, platform);
  }
  for (const std::string& warning : workflow.allocation_warnings) observer.on_warning(warning);
  if (!workflow.expansions.empty()) check_expansions(file, observer);
  // A missing input is no mistake in the file: the data may come later, or lie on another machine.
  for (const FileError& missing : find_missing_inputs(workflow, file.folder()))
    observer.on_warning(missing.what());
  return std::move(file.workflow);
}

}  // namespace weft::app
