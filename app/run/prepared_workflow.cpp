#include "app/run/prepared_workflow.hpp"

#include <ranges>

#include <fmt/core.h>

#include "app/planning/cluster_nodes.hpp"
#include "app/project/old_run_import.hpp"
#include "app/project/recovery.hpp"
#include "app/sites/descriptors.hpp"
#include "app/workflow/misspelt_variables.hpp"
#include "app/workflow/past_runs.hpp"
#include "app/workflow/stand_ins.hpp"
#include "planner/model/needs.hpp"
#include "report/text/table.hpp"
#include "runtime/capture/job_tasks.hpp"
#include "runtime/coordinator/preflight.hpp"
#include "runtime/results/recording/refusals.hpp"

namespace weft::app {

namespace {

/// A handler, or a task that starts without some parents, does without the files that were not written.
bool needs_all_inputs(const Workflow& workflow, TaskId task) {
  return workflow.tasks[task].role == Role::work && !workflow.rules_of(task).may_start_without() &&
         std::ranges::none_of(workflow.graph.parents(task), [&](const Edge& edge) {
           return workflow.graph.edge_kinds(edge).has_any(EdgeKind::end | EdgeKind::failure);
         });
}

/// Refuses --only for a task that would fail for want of a file, and lose its last result by that.
void require_inputs_from_left_out(const Workflow& whole, const Resumption& start, const os::Path& folder) {
  for (const TaskId task : start.decisions().by_task.ids()) {
    if (start.decisions().is_up_to_date(task) || !needs_all_inputs(whole, task)) continue;
    const std::vector<DeclaredInput>& declared = whole.tasks[task].declared_inputs;
    for (const FileId id : whole.inputs_of(task)) {
      const File& file = whole.files[id];
      if (!file.writer || file.is_pattern || !start.results().selection().is_left_out(*file.writer)) continue;
      // A pattern takes what there is, but would take nothing of files that weft has removed.
      const bool is_required = file.is_temp || is_node_local(file.path) || declared.empty() ||
                               std::ranges::count(declared, DeclaredInput{file.path}) > 0;
      if (is_required && (is_node_local(file.path) || !os::exists_after_refresh(folder / file.path)))
        throw InputError(
            fmt::format("{0} needs '{1}', which is not there, and --only leaves out {2}, which makes it; use "
                        "--target {0} --force {0}",
                        whole.tasks[task].name, file.path, whole.tasks[*file.writer].name));
    }
  }
}

/// Refuses --only for a handler whose tasks are left out, and so cannot fail.
void require_handlers_can_run(const Workflow& whole, const Resumption& start) {
  Selection& selection = start.results().selection();
  for (const Edge& edge : whole.graph.edges()) {
    if (whole.graph.is_join(edge.child) || !whole.graph.edge_kinds(edge).has_any(EdgeKind::failure)) continue;
    const TaskId watched =
        whole.graph.is_join(edge.parent) ? whole.graph.parents(edge.parent).front().parent : edge.parent;
    if (!selection.is_left_out(watched) || selection.is_left_out(edge.child) ||
        !start.decisions().is_up_to_date(edge.child) ||
        start.decisions().by_task[edge.child].state != TaskState::skipped)
      continue;
    throw InputError(
        fmt::format("{0} runs only if {1} fails, and --only leaves that out; add --only {1}, or try its "
                    "command with: weft shell {0}",
                    whole.tasks[edge.child].name, whole.tasks[watched].name));
  }
}

}  // namespace

void PreparedWorkflow::admit(Workflow& part) const {
  require_no_misspelt_variable(part);
  confine_to_partitions(part, mode_);
  // A sweep of sub-workflows would repeat its warnings.
  for (const std::string& warning : part.warnings) {
    if (warnings_given_.insert(warning).second) observer_->on_warning(warning);
  }
}

std::shared_ptr<Workflow> PreparedWorkflow::prepare(const RunConfig& config, const LockedRun* run,
                                                    Purpose purpose) {
  auto workflow = std::make_shared<Workflow>(
      std::exchange(file_.workflow, {.name = file_.workflow.name, .source = file_.workflow.source}));
  warnings_given_.insert(workflow->warnings.begin(), workflow->warnings.end());
  admit(*workflow);
  for (const std::string& warning :
       mode_ == RunMode::jobs ? std::vector<std::string>() : workflow->allocation_warnings)
    observer_->on_warning(warning);
  if (config.replay_scale) replace_with_stand_ins(*workflow, *config.replay_scale, config.weft_program);
  require_supported(*workflow);

  const bool may_change_files = purpose == Purpose::start || purpose == Purpose::coordination;
  may_change_files ? read_and_recover(project_, run, config.node_timeout, *observer_)
                   : project_.read_record();
  import_if_old(project_, file_, config, run, *observer_);
  if (may_change_files) project_.save_record();
  const bool is_started_by_user = purpose == Purpose::start || purpose == Purpose::dry_run;
  if (is_started_by_user && !resumes_ && !project_.record().empty())
    if_resumed_.emplace(resume(std::make_shared<Workflow>(*workflow), nullptr, true));
  return workflow;
}

Resumption PreparedWorkflow::resume(std::shared_ptr<Workflow> workflow, const LockedRun* run, bool resumes) {
  RerunAssumptions assumptions;
  if (run != nullptr) {
    assumptions.is_saved = [saved = run->folder().saved(), rounds = run->status().rounds](
                               const File& output, const results::Result& result) {
      const bool is_of_run = result.round() == 0 || std::ranges::count(rounds, result.round()) > 0;
      const auto local = LocalPath::parse(output.path);
      return is_of_run && local && os::exists_after_refresh(saved / local->relative());
    };
    for (const TaskStatus& task : run->status().tasks.with_placeholders()) {
      if (task.has_failed_for_good && (run->status().was_handed_on || run->takes_agents_over()) &&
          round_ == run->status().round())
        assumptions.failed_for_good.insert(task.name);
    }
    assumptions.add_captured_jobs = [this](Workflow& whole, const Decisions& decisions) {
      return capture::restore_jobs(
          captured_, whole, [this](Workflow& part) { admit(part); },
          [&](TaskId driver, const capture::CapturedJobs& jobs) {
            return jobs.round() == round_ || (choices_.empty() && decisions.is_up_to_date(driver));
          });
    };
    const std::string own = project_.path_of(run->folder().path());
    for (const auto& [name, attempt] : project_.record().open_attempts()) {
      if (run->takes_agents_over() && attempt.header.run() == own)
        assumptions.inherited_attempts.insert(name);
    }
  }
  return {std::move(workflow),
          project_.workspace(),
          {file_.path.filename(), round_, resumes, choices_},
          std::move(assumptions),
          [this](Workflow& part) { admit(part); }};
}

PreparedWorkflow::PreparedWorkflow(WorkflowFile file, const RunConfig& config, const LockedRun* run,
                                   Purpose purpose, Observer& observer)
    : observer_(&observer),
      file_(std::move(file)),
      mode_(config.mode),
      choices_(config.choices),
      is_resumed_(run != nullptr && !run->status().tasks.empty()),
      resumes_(config.resumes() || (is_resumed_ && run->status().rounds.empty())),
      round_(purpose == Purpose::start || purpose == Purpose::dry_run || run->status().rounds.empty()
                 ? new_round()
                 : run->status().round()),
      whole_objectives_(
          config.objectives.applied_to(run == nullptr ? Objectives{} : run->status().ledger.objectives)),
      objectives_(run == nullptr ? whole_objectives_
                                 : whole_objectives_.after(run->status().time_taken(), run->status().cost())),
      past_runs_(file_, config.uses_history, observer),
      project_(file_.folder(), observer, config.replay_scale.has_value()),
      captured_(run == nullptr ? capture::CaptureLog() : capture::CaptureLog(run->folder().captured())),
      start_(resume(prepare(config, run, purpose), run, resumes_)),
      dynamic_workflow_(start_.workflow(), start_.decisions().by_task,
                        {.admit = [this](Workflow& part) { admit(part); },
                         .estimate =
                             [this, measures = config.uses_history](Workflow& whole, FileId first) {
                               past_runs_.apply_estimates(whole, first, measures);
                               if (on_growth_) on_growth_(WriteSet::of(whole, file_.folder(), first));
                             }}) {
  if (purpose == Purpose::start || purpose == Purpose::dry_run) {
    start_.results().selection().require_known();
    if (!choices_.only.empty()) require_handlers_can_run(whole(), start_);
  }
  // Recording these means that a file which was only touched or copied is read once, not by every resume.
  for (const files::FileState& confirmed : start_.results().digests().take_confirmed())
    project_.record().see(confirmed);
  if (purpose == Purpose::start || purpose == Purpose::coordination) project_.save_record();
  if (run == nullptr || !is_resumed_) return;
  const RunStatus& past = run->status();
  if (whole_objectives_.any() && config.platform_file.empty() && !past.ledger.platform_file.empty())
    throw InputError(fmt::format(
        "the run's limits go by {}; give that again with --platform (with sbatch, --dag-platform)",
        past.ledger.platform_file));
  require_same_workflow(past);
}

void PreparedWorkflow::require_same_workflow(const RunStatus& past) const {
  if (os::Path(past.workflow_file).filename() == file_.path.filename()) return;
  const auto step_of = [](const std::string& task) { return task.substr(0, task.find_first_of("./")); };
  std::set<std::string> steps;
  for (const Step& step : whole().steps) steps.insert(step_of(step.name));
  if (std::ranges::none_of(past.tasks.with_placeholders(),
                           [&](const TaskStatus& task) { return steps.contains(step_of(task.name)); }))
    throw InputError(fmt::format(
        "{} has no task in common with that run, which is of {}; leave out --run-dir to start a new one",
        file_.workflow.source, past.workflow_file));
}

std::optional<Workflow> PreparedWorkflow::with_expected_tasks(const Platform* platform) const {
  if (!left().may_grow()) return std::nullopt;
  return past_runs_
      .expand_as_expected(whole(), dynamic_workflow_.rerun_decisions(),
                          [&](Workflow& part) {
                            admit(part);
                            if (platform == nullptr) return;
                            fit_scripts(part, *platform);
                            require_needs_met(part, *platform);
                          })
      .workflow;
}

void PreparedWorkflow::require_inputs() const {
  const Workflow& whole = this->whole();
  if (!choices_.only.empty()) require_inputs_from_left_out(whole, start_, file_.folder());
  // A task that may yet turn out to be up to date can do without raw data that has been archived.
  std::vector<bool> is_needed(whole.files.size());
  const Decisions& decisions = start_.decisions();
  PerTask<bool> has_certain_reader(whole.graph.vertex_count());
  for (const TaskId vertex : whole.graph.order() | std::views::reverse) {
    const bool is_certain = whole.graph.is_join(vertex) ? has_certain_reader[vertex]
                                                        : !decisions.is_up_to_date(vertex) &&
                                                              (!resumes_ || decisions.is_certain[vertex]) &&
                                                              whole.step_of(vertex).file_hash == 0;
    if (!is_certain) continue;
    for (const FileId file : whole.own_inputs(vertex)) is_needed[index_of(file)] = true;
    for (const Edge& edge : whole.graph.parents(vertex)) has_certain_reader[edge.parent] = true;
  }
  Mistakes mistakes;
  for (const FileError& mistake :
       find_missing_inputs(whole, file_.folder(), [&](FileId file) { return is_needed[index_of(file)]; }))
    mistakes.add(mistake);
  mistakes.throw_if_any();
}

std::vector<std::string> PreparedWorkflow::protected_paths(const os::Path& run) const {
  std::vector<os::Path> paths =
      run.empty() ? std::vector{std::filesystem::absolute(kRunsFolder)} : RunFolder(run).own_paths();
  paths.insert(paths.end(), {file_.path, project_.store()});
  std::vector<std::string> written;
  std::ranges::transform(paths, std::back_inserter(written),
                         [&](const os::Path& path) { return project_.path_of(path); });
  return written;
}

void PreparedWorkflow::require_safe(const os::Path& run) const {
  require_safe_to_run(if_resumed_ ? *if_resumed_ : start_, !resumes_, protected_paths(run));
}

WriteSet PreparedWorkflow::writes() const {
  const std::optional<Workflow> expected = with_expected_tasks();
  return WriteSet::of(expected ? *expected : left(), file_.folder());
}

void PreparedWorkflow::require_runnable(const Platform& platform) {
  require_inputs();
  dynamic_workflow_.fit_scripts_to(platform);
  require_needs_met(left(), platform);
  require_enough_descriptors(left(), platform);
}

void PreparedWorkflow::tell_objectives_left() const {
  if (!is_resumed_ || left().tasks.empty()) return;
  if (objectives_.deadline)
    observer_->on_notice(fmt::format("{} is left of the run's deadline; give another, or none, to change it",
                                     to_text(*objectives_.deadline)));
  if (objectives_.max_cost)
    observer_->on_notice(fmt::format("{} is left of the run's max cost; give another, or none, to change it",
                                     cost_text(*objectives_.max_cost)));
}

std::size_t PreparedWorkflow::left_out_count() const {
  std::size_t count = 0;
  for (const TaskId task : start_.decisions().by_task.ids())
    count += start_.results().selection().is_left_out(task) && !whole().tasks[task].is_expanded ? 1 : 0;
  return count;
}

void PreparedWorkflow::explain() const {
  constexpr std::size_t kMostTold = 10;
  if (if_resumed_) {
    const Workflow& whole = *if_resumed_->workflow();
    std::size_t up_to_date = 0;
    for (const TaskId task : whole.tasks.ids())
      up_to_date += if_resumed_->decisions().is_up_to_date(task) && !whole.tasks[task].is_expanded ? 1 : 0;
    if (up_to_date > 0)
      observer_->on_notice(
          fmt::format("running everything; --resume (with sbatch, --dag-resume) would skip {} of {}",
                      up_to_date, counted(whole.shown_task_count(), "task")));
  }
  const Workflow& whole = this->whole();
  if (!is_resumed_ && (!resumes_ || start_.results().record().empty())) return;
  const PerTask<RerunDecision>& rerun_decisions = dynamic_workflow_.rerun_decisions();
  const std::size_t to_run = left().shown_task_count();
  const std::size_t left_out = left_out_count();
  observer_->on_notice(fmt::format("resuming {}: {} done, {} to run{}", whole.name,
                                   counted(whole.shown_task_count() - to_run - left_out, "task"), to_run,
                                   left_out > 0 ? fmt::format(", {} left out", left_out) : ""));
  if (left().tasks.empty()) return observer_->on_notice("all is up to date, so there is nothing to do");
  std::size_t told = 0;
  for (const TaskId task : whole.graph.task_order()) {
    if (const std::string& reason = rerun_decisions[task].reason;
        !reason.empty() && reason != kLeftOut && ++told <= kMostTold)
      observer_->on_notice(fmt::format("{} will run: {}", whole.tasks[task].name, report::printable(reason)));
  }
  if (told > kMostTold)
    observer_->on_notice(
        fmt::format("and {} more, for reasons that weft status --json gives", told - kMostTold));
}

}  // namespace weft::app
