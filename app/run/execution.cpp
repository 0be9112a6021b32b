#include "app/run/execution.hpp"

#include <spdlog/spdlog.h>

#include "app/capture/run_capture.hpp"
#include "app/planning/objectives.hpp"
#include "app/project/live_runs.hpp"
#include "app/run/finished_run.hpp"
#include "app/status/run_report.hpp"
#include "app/workflow/past_runs.hpp"
#include "base/os/host.hpp"
#include "base/os/logging.hpp"
#include "base/os/process_tree.hpp"
#include "planner/simulator/job_prediction.hpp"
#include "planner/status/failures.hpp"
#include "report/data/platform_file.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/prediction_text.hpp"
#include "report/text/status_text.hpp"
#include "runtime/coordinator/event_loop.hpp"
#include "runtime/coordinator/plan_encoding.hpp"
#include "runtime/files/output_backup.hpp"
#include "runtime/journal/plan_costs.hpp"
#include "runtime/journal/shapes.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
namespace {

/// Measures a run's progress. The iterations of a loop with node-local outputs do not count, as it starts
/// over in each job.
std::size_t results_and_failures_in(const Workflow& whole, const RunStatus& status) {
  std::size_t count = 0;
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    const TaskStatus& task = status.tasks[id];
    const bool has_result = task.has_result || task.state == TaskState::skipped;
    count += task.failures + (has_result ? 1 : 0) + (whole.has_local_output(id) ? 0 : task.iterations_done);
    count += std::ranges::count(task.attempts, true, &AttemptStatus::has_new_checkpoint);
  }
  return count;
}

/// A job stops its tasks this long before its time limit, to plan and submit a successor.
Seconds margin_of(Seconds limit) { return std::clamp(limit / 50, Seconds{3}, Seconds{120}); }

/// Tells the observer that progress has ended, however its scope is left.
class ProgressScope {
 public:
  explicit ProgressScope(Observer& observer) : observer_(&observer) {}
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;
  ~ProgressScope() { observer_->on_progress_end(); }

 private:
  Observer* observer_;
};

/// Gives the plan that it announced, which also covers the tasks that the workflow is likely to add.
Plan announce_plan(const PreparedWorkflow& work, const Site& site, Plan plan,
                   const std::function<Plan(const Costs&)>& planner, Observer& observer) {
  const std::optional<Workflow> expanded = work.with_expected_tasks(&site.platform());
  // The tasks that exist already come first in it.
  if (expanded) plan = planner(Costs(*expanded, site.platform()));
  if (expanded) allow_for_scripts(*expanded, plan.makespan, plan.range);
  observer.on_notice(fmt::format(
      "{}: {} on {} of {}, predicted makespan {} ({})", work.whole().name,
      counted((expanded ? *expanded : work.left()).shown_task_count(), "task"),
      counted(site.further_jobs() != nullptr ? site.further_jobs()->own_nodes : site.platform().nodes.size(),
              "node"),
      site.description(), to_text(plan.makespan), plan.algorithm));
  if (plan.plan_cost && work.objectives().any()) {
    observer.on_notice("predicted " + report::price_text(plan.plan_cost->score) +
                       (work.objectives().are_met_by(plan.plan_cost->score)
                            ? ""
                            : "; no plan now meets the run's limits, and this one comes nearest"));
  }
  return plan;
}

}  // namespace

Execution::Execution(LockedRun& run, RunConfig config, const std::string& job_id, Observer& observer,
                     os::Arguments rescue)
    : run_(&run), config_(std::move(config)), observer_(&observer), rescue_(std::move(rescue)) {
  // spdlog writes to standard output until the run's log is open.
  os::log_nowhere();
  run.journal().add(journal::opened_record(job_id, run.takes_agents_over()));
  run.journal().commit();
  if (!job_id.empty()) run_index::add_job(job_id, run.folder());
}

wire::RunPlaces Execution::places_for(PreparedWorkflow& work) const {
  wire::RunPlaces places;
  places.set_workflow_folder(work.file().folder());
  places.set_store(work.project().workspace().store);
  places.set_log_folder(run_->folder().logs());
  places.set_output_folder(run_->folder().output(run_->status().epoch));
  if (!config_.local_dir.empty()) places.set_local_parent(std::filesystem::absolute(config_.local_dir));
  places.set_log_level(name_of(config_.log_level));
  places.set_saved_folder(run_->folder().saved());
  places.set_timed_signal(config_.time_warning.signal);
  places.set_run_lock(run_->run_lock());
  *places.mutable_rescue() = {rescue_.begin(), rescue_.end()};
  return places;
}

void Execution::forget_stale_files(const Workflow& left) const {
  if (!os::exists_after_refresh(run_->folder().saved())) return;
  for (const File& file : left.files) {
    if (const auto local = LocalPath::parse(file.path); local && file.writer)
      os::remove_tree(run_->folder().saved() / local->relative());
  }
}

bool Execution::has_own_nodes(const Site& site) const {
  return site.job_id().empty() ? !config_.platform_file.empty() && site.platform().has_prices()
                               : run_->status().submitted && site.may_give_nodes_back();
}

Coordinator::Options Execution::options_for(const Site& site, const slurm::JobTime& time) const {
  Coordinator::Options options{.policy = config_.policy(),
                               .timing = config_.timing(),
                               .time_warning = config_.time_warning,
                               .tasks_are_jobs = config_.tasks_are_jobs(),
                               .further_jobs = site.further_jobs(),
                               .takes_agents_over = run_->takes_agents_over(),
                               .output_folder = run_->folder().output(run_->status().epoch)};
  if (time.limit && time.left) options.time_limit = *time.left - margin_of(*time.limit);
  if (has_own_nodes(site) && config_.gives_back && !config_.has_further_jobs())
    options.own_node = site.job_id().empty()
                           ? NodeId{0}
                           : site.platform().find(os::variable("SLURMD_NODENAME").value_or(""));
  return options;
}

std::optional<Execution::TimeUp> Execution::execute(PreparedWorkflow& work, Site& site) {
  // The reasons would call the agents' files lost.
  if (!run_->takes_agents_over()) work.explain();
  // An attempt that the last coordinator left running must be ended and undone, even if nothing needs it.
  if (work.left().tasks.empty() && work.start().inherited_attempts().empty()) {
    end(record_all_as_up_to_date(*run_, work), "");
    return std::nullopt;
  }

  std::filesystem::create_directories(run_->folder().output(run_->status().epoch));
  os::log_to_file(run_->folder().logs() / "coordinator.log", name_of(config_.log_level));
  Project& project = work.project();
  const auto confirm = [run = run_] { run->confirm(); };
  project.guard_changes(confirm);
  const std::string name = RecordFolder::new_file_name();
  const auto file = project.record_folder().open_for_run(project.record(), name,
                                                         project.path_of(run_->folder().path()), confirm);
  const auto kill = [](const std::set<std::string>& attempts) {
    os::kill_processes_with_variable(kAttemptVariable, attempts);
  };
  ResultKeeper results(work.start(), *file, {name, work.protected_paths(run_->folder().path()), kill});
  work.on_growth(
      [live = LiveRuns(project), run = run_](const WriteSet& more) { live.add_writes(run->folder(), more); });
  // After any failure but these two, the disk may be the cause, so the next run undoes what is open.
  const auto undo_open_attempts = [&] {
    if (!config_.has_further_jobs()) results.finish(false);
  };
  Coordinated ended;
  try {
    ended = coordinate(work, site, results);
  } catch (const StopRequested&) {
    undo_open_attempts();
    throw;
  } catch (const RunInUse&) {
    undo_open_attempts();
    throw;
  }
  if (ended.time_up) return ended.time_up;
  // A further job may outlast its cancelling, so a later run undoes what that one leaves open.
  if (!config_.has_further_jobs() || project.record().open_attempts().empty())
    results.finish(ended.state == RunState::succeeded);
  try {
    // Only now is it known which tasks the globs, tables and sub-workflows have.
    if (ended.state == RunState::succeeded) work.start().results().selection().require_known();
  } catch (const InputError& mistake) {
    ended = {RunState::failed, mistake.what()};
  }
  end(ended.state, ended.reason);
  if (has_ended(run_->status().state)) LiveRuns(project).remove(run_->folder());
  return std::nullopt;
}

Execution::Coordinated Execution::coordinate(PreparedWorkflow& work, Site& site, ResultKeeper& results) {
  const Workflow& whole = work.whole();
  journal::Writer& journal = run_->journal();
  RunCapture capture(*run_, work, config_.weft_program, *observer_);
  const auto agents = site.start({&work.left(), &run_->folder(), &run_->status(), &config_, &signals_,
                                  places_for(work), run_->handover()});
  forget_stale_files(work.left());
  os::replace_file(run_->folder().platform(), report::platform_yaml(site.platform()));
  const Costs costs(work.left(), site.platform(), CostModel::real);
  const Payment payment{has_own_nodes(site) ? config_.billing_mode() : BillingMode::whole_run, true};
  const JobKinds* const further_jobs = site.further_jobs();
  const auto planner = [&, planning = config_.planning()](const Costs& any) {
    if (any.task_count() == 0) return Plan{};
    return further_jobs != nullptr ? predict_with_jobs(any, *further_jobs).plan
                                   : plan_for(any, planning, work.objectives(), payment);
  };
  const Plan plan = planner(costs);
  const Plan announced = announce_plan(work, site, plan, planner, *observer_);
  const slurm::JobTime time = site.job_id().empty() ? slurm::JobTime{} : slurm::JobTime::of(site.job_id());
  spdlog::info("planned with {}: {}", plan.algorithm, to_text(plan.makespan));
  const RequestFolder requests(run_->folder().requests());
  requests.open();
  {
    journal::Record planned =
        rerun_decisions_record(work.dynamic_workflow(), work.start().expansion_inputs());
    add_plan(planned, costs, announced, *agents, since_start_.elapsed());
    if (further_jobs != nullptr) add_further_nodes(planned, *further_jobs);
    if (announced.plan_cost)
      journal::add_plan_cost(*planned.mutable_planned(), site.platform(), *announced.plan_cost,
                             work.whole_objectives(), config_.platform_file);
    journal.add(planned);
    journal.commit();
  }
  if (Handover* const handover = run_->handover()) handover->is_planned = true;

  const ProgressScope progress(*observer_);
  Coordinator::Options options = options_for(site, time);
  options.observer = [&](const RunStatus& status, Seconds now, std::optional<Attempt> ended) {
    observer_->on_progress(status, now, ended);
  };
  options.capture_site = &capture.for_drivers_at(site);
  const std::size_t progress_before = results_and_failures_in(whole, journal.status());
  Coordinator coordinator(work.dynamic_workflow(), results, costs, plan, *agents, journal,
                          std::move(options));
  run_event_loop(coordinator, *agents, requests);
  requests.close();
  const Coordinator::Ending ending = coordinator.ending();
  // Most of the margin before a time limit is for the successor.
  if (ending.state != RunState::succeeded)
    capture.on_stopped(ending.is_out_of_time ? margin_of(time.limit.value_or(Seconds{0})) / 3 : kNever);
  if (config_.uses_history) {
    PastRun past = digest_run(whole, site.platform(), journal.status(), coordinator.node_slowdowns());
    add_outlines(work.captured(), past);
    keep_history(whole.name, work.file().folder(), past, *observer_);
  }
  if (!ending.is_out_of_time) return {ending.state, ending.reason};
  return {.time_up =
              TimeUp{time.limit.value_or(Seconds{0}),
                     results_and_failures_in(whole, journal.status()) > progress_before, ending.reason}};
}

void Execution::end(RunState state, const std::string& reason) {
  const RunStatus& status = run_->status();
  journal::Writer& journal = run_->journal();
  spdlog::info("the run {}", to_text(state));
  if (state == RunState::succeeded) os::remove_tree(run_->folder().saved());
  if (state != RunState::cancelled || !status.submitted || !slurm::is_being_requeued(status.job_id))
    return journal.end(state, reason);
  // Both records go in one write, so that nobody who watches the run sees it ended.
  journal.add(journal::ended_record(status, state, reason));
  journal.add(journal::created_record(status.name, status.workflow_file,
                                      status.predicted_makespan.value_or(Seconds{0})));
  journal.commit_and_sync();
  observer_->on_notice("Slurm has requeued the job, and the run will go on then");
}

RunResult Execution::conclude(const std::function<void()>& work) {
  const RunResult::Ending ending = run_to_end(work);
  if (!run_->status().job_id.empty() && !run_->status().tasks.empty())
    leave_report(run_->folder(), run_->status(), *observer_);
  return {ending, run_->folder()};
}

RunResult::Ending Execution::run_to_end(const std::function<void()>& work) {
  try {
    work();
  } catch (const StopRequested& request) {
    end(RunState::cancelled, request.what());
  } catch (const InputError& mistake) {
    run_->journal().end(RunState::failed, mistake.what());
    throw;
  } catch (const std::exception& failure) {
    observer_->on_notice(failure.what());
    observer_->on_notice(report::resume_hint(run_->status(), run_->folder().display_name()));
    try {
      run_->journal().end(RunState::failed, failure.what());
    } catch (const std::exception& again) {
      spdlog::error("the journal stays as it was: {}", again.what());
    }
    return RunResult::Ending::failed;
  }

  if (run_->status().was_handed_on && run_->status().state == RunState::pending)
    return RunResult::Ending::handed_on;
  observer_->on_run_ended(run_->status(), run_->folder().display_name());
  return run_->status().state == RunState::succeeded ? RunResult::Ending::succeeded
                                                     : RunResult::Ending::failed;
}

}  // namespace weft::app
