#include "app/workflow/past_runs.hpp"

#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "app/learning/earlier_jobs.hpp"
#include "app/learning/input_sizes.hpp"
#include "base/limits.hpp"
#include "base/os/matches.hpp"
#include "planner/learning/learning.hpp"
#include "runtime/capture/outline.hpp"
#include "runtime/store/history.hpp"

namespace weft::app {
namespace {

/// Many scripts have one name.
std::string outline_key(const std::string& driver, const std::string& script) {
  return driver + "/jobs of " + script;
}

}  // namespace

std::string content_now(const Source& source, const os::Path& folder) {
  if (source.kind == Source::Kind::glob) return os::list_matches(folder, source.path);
  std::error_code missing;
  const os::Path path = folder / source.path;
  return std::filesystem::file_size(path, missing) <= limits::kExpansionInputBytes &&
                 access(path.c_str(), R_OK) == 0
             ? os::read_file(path)
             : "";
}

PastRuns::PastRuns(const WorkflowFile& file, bool uses_history, Observer& observer) : folder_(file.folder()) {
  if (!uses_history || file.workflow.is_trace) return;
  runs_ = History(file.workflow.name, folder_).recent_runs();
  if (std::optional<PastRun> jobs = earlier_jobs_of(file.workflow, folder_, runs_)) {
    keep_history(file.workflow.name, folder_, *jobs, observer);
    runs_.push_back(std::move(*jobs));
  }
}

void PastRuns::apply_estimates(Workflow& workflow, FileId first, bool always_measures) const {
  if (always_measures || !runs_.empty()) measure_inputs(workflow, folder_, first);
  if (!runs_.empty()) learn_from(runs_, workflow);
}

std::optional<ExpansionInput> PastRuns::likely_expansion_input(const std::string& task,
                                                               const DeferredExpansion& expansion) const {
  ExpansionInput expansion_input;
  for (const Source& source : expansion.sources) expansion_input.push_back(content_now(source, folder_));
  if (std::ranges::count(expansion_input, "") == 0) return expansion_input;
  const auto run =
      std::ranges::find_if(runs_, [&](const PastRun& any) { return any.expansion_inputs.contains(task); });
  return run == runs_.end() ? std::nullopt : std::optional(run->expansion_inputs.at(task));
}

ExpectedWorkflow PastRuns::expand_as_expected(Workflow workflow, PerTask<RerunDecision> rerun_decisions,
                                              const Admit& admit) const {
  if (!workflow.may_grow() && rerun_decisions.empty()) return {std::move(workflow)};
  auto measured = static_cast<FileId>(workflow.files.size());
  std::set<std::string> scripts_begun;
  for (const TaskId task : workflow.tasks.ids()) {
    if (workflow.rules_of(task).capture == Capture::script) scripts_begun.insert(workflow.tasks[task].name);
  }
  ExpectedWorkflow expected = weft::expand_as_expected(
      std::move(workflow), std::move(rerun_decisions),
      {[this](const std::string& task, const DeferredExpansion& expansion) {
         return likely_expansion_input(task, expansion);
       },
       admit,
       [&](Workflow& grown) {
         apply_estimates(grown, std::exchange(measured, static_cast<FileId>(grown.files.size())));
       }});
  Workflow& grown = expected.workflow;
  for (const TaskId driver : grown.drivers()) {
    if (scripts_begun.contains(grown.tasks[driver].name + "/script")) continue;
    const std::optional<capture::Outline> outline =
        last_outline(outline_key(grown.tasks[driver].name, grown.step_of(driver).batch->path));
    capture::add_expected_jobs(outline.value_or(capture::outline_of_script()), driver, admit, grown);
    // Until it has run once, the script stands for all its jobs, and its time is a guess.
    if (Step& last = *std::prev(grown.steps.end()); !outline && last.rules().capture == Capture::script)
      last.estimate = {};
  }
  if (grown.has_driver()) apply_estimates(grown, static_cast<FileId>(grown.files.size()));
  return expected;
}

std::optional<capture::Outline> PastRuns::last_outline(const std::string& key) const {
  capture::Outline outline;
  for (const PastRun& run : runs_) {
    const auto kept = run.expansion_inputs.find(key);
    if (kept != run.expansion_inputs.end() && kept->second.size() == 1 &&
        outline.ParseFromString(kept->second.front()))
      return outline;
  }
  return std::nullopt;
}

void add_outlines(const capture::CaptureLog& log, PastRun& run) {
  for (const std::string& driver : log.drivers()) {
    const capture::CapturedJobs& jobs = *log.latest_of(driver);
    if (jobs.jobs().empty() || jobs.jobs().front().progress.state() != capture::COMPLETED) continue;
    if (const capture::Outline outline = capture::outline_of(jobs); !outline.groups().empty())
      run.expansion_inputs[outline_key(driver, jobs.groups().front().submission().path())] = {
          outline.SerializeAsString()};
  }
}

void allow_for_scripts(const Workflow& workflow, Seconds& makespan, std::optional<MakespanRange>& range) {
  if (workflow.least_makespan <= makespan) return;
  if (range) range->high += workflow.least_makespan - makespan;
  makespan = workflow.least_makespan;
}

void keep_history(const std::string& name, const os::Path& folder, const PastRun& run, Observer& observer) {
  try {
    if (!run.samples.empty() || !run.scenarios.empty()) History(name, folder).add(run);
  } catch (const std::system_error& failure) {
    observer.on_notice(fmt::format("the run's times will not be remembered: {}", failure.what()));
  }
}

}  // namespace weft::app
