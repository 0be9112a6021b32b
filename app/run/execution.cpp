#include "app/run/execution.hpp"

#include <spdlog/spdlog.h>

#include "app/project/live_runs.hpp"
#include "app/run/finished_run.hpp"
#include "app/status/run_report.hpp"
#include "app/workflow/past_runs.hpp"
#include "base/os/host.hpp"
#include "base/os/logging.hpp"
#include "base/os/process_tree.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/progress_display.hpp"
#include "planner/status/failures.hpp"
#include "report/data/platform_file.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/prediction_text.hpp"
#include "report/text/status_text.hpp"
#include "runtime/coordinator/encoding.hpp"
#include "runtime/coordinator/event_loop.hpp"
#include "runtime/files/output_backup.hpp"
#include "runtime/journal/plan_costs.hpp"
#include "runtime/journal/shapes.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::cli {
namespace {

/// A loop with node-local outputs starts over in each job.
std::size_t results_and_failures_in(const Workflow& whole, const RunStatus& status) {
  std::size_t count = 0;
  for (const TaskId id : status.tasks.ids()) {
    const TaskStatus& task = status.tasks[id];
    const bool has_result = task.has_result || task.state == TaskState::skipped;
    count += task.failures + (has_result ? 1 : 0) + (whole.has_local_output(id) ? 0 : task.iterations_done);
  }
  return count;
}

/// Gives the plan with the prediction for all that the workflow is likely to grow to.
Plan announce(const PreparedWorkflow& work, const Site& site, Plan plan,
              const std::function<Plan(const Costs&)>& planner) {
  const std::optional<Workflow> foreseen = work.foreseen(&site.platform());
  // The tasks that are there come first in it.
  if (foreseen) plan = planner(Costs(*foreseen, site.platform()));
  say(fmt::format("{}: {} on {} of {}, predicted makespan {} ({})", work.whole().name,
                  counted((foreseen ? *foreseen : work.left()).shown_task_count(), "task"),
                  counted(site.platform().nodes.size(), "node"), site.description(), to_text(plan.makespan),
                  plan.algorithm));
  say(report::range_text(plan.range, plan.basis));
  if (plan.plan_cost && work.objectives().any()) {
    say("predicted " + report::price_text(plan.plan_cost->score) +
        (work.objectives().are_met_by(plan.plan_cost->score)
             ? ""
             : "; no plan now meets the run's limits, and this one comes nearest"));
  }
  return plan;
}

}  // namespace

Execution::Execution(LockedRun& run, RunOptions options, const std::string& job_id, os::Arguments rescue)
    : run_(&run), options_(std::move(options)), rescue_(std::move(rescue)) {
  run.journal().add(journal::opened_record(job_id));
  run.journal().commit();
  if (!job_id.empty()) run_index::add_job(job_id, run.folder());
}

wire::RunPlaces Execution::places_for(PreparedWorkflow& work) const {
  wire::RunPlaces places;
  places.set_workflow_folder(work.file().folder());
  places.set_store(work.project().workspace().store);
  places.set_log_folder(run_->folder().logs());
  places.set_output_folder(run_->folder().output(run_->status().epoch));
  if (!options_.local_dir.empty()) places.set_local_parent(std::filesystem::absolute(options_.local_dir));
  places.set_log_level(options_.log_level);
  places.set_saved_folder(run_->folder().saved());
  places.set_run_lock(run_->run_lock());
  *places.mutable_rescue() = {rescue_.begin(), rescue_.end()};
  return places;
}

void Execution::forget_stale_files(const Workflow& left) const {
  if (!std::filesystem::exists(run_->folder().saved())) return;
  for (const File& file : left.files) {
    if (const auto local = LocalPath::parse(file.path); local && file.writer)
      os::remove_tree(run_->folder().saved() / local->relative());
  }
}

bool Execution::has_own_nodes(const Site& site) const {
  return site.job_id().empty() ? !options_.platform.empty() && site.platform().has_prices()
                               : run_->status().submitted;
}

Coordinator::Options Execution::options_for(const Site& site, const slurm::JobTime& time) const {
  Coordinator::Options options{
      .policy = options_.policy(), .timing = options_.timing(), .tasks_are_jobs = options_.tasks_are_jobs()};
  // What is left is for planning and submitting a successor.
  if (time.limit && time.left)
    options.time_limit = *time.left - std::clamp(*time.limit / 50, Seconds{3}, Seconds{120});
  if (has_own_nodes(site) && options_.gives_back() && !options.tasks_are_jobs)
    options.own_node = site.job_id().empty()
                           ? NodeId{0}
                           : site.platform().find(os::variable("SLURMD_NODENAME").value_or(""));
  return options;
}

std::optional<Execution::TimeUp> Execution::execute(PreparedWorkflow& work, Site& site) {
  work.explain();
  if (work.left().tasks.empty()) {
    end(record_all_as_up_to_date(*run_, work), "");
    return std::nullopt;
  }

  std::filesystem::create_directories(run_->folder().output(run_->status().epoch));
  os::log_to_file(run_->folder().logs() / "coordinator.log", options_.log_level);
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
  Coordinated ended;
  try {
    ended = coordinate(work, site, results);
  } catch (const std::runtime_error& failure) {
    // After any other failure, the disk may be the cause, so the next run undoes what is open.
    const bool was_stopped = dynamic_cast<const StopRequested*>(&failure) != nullptr ||
                             dynamic_cast<const RunInUse*>(&failure) != nullptr;
    if (was_stopped && !options_.tasks_are_jobs()) results.finish(false);
    throw;
  }
  if (ended.time_up) return ended.time_up;
  // A task's own job may outlast its cancelling, so a later run undoes what that one leaves open.
  if (!options_.tasks_are_jobs() || project.record().open_attempts().empty())
    results.finish(ended.state == RunState::succeeded);
  end(ended.state, ended.reason);
  if (has_ended(run_->status().state)) LiveRuns(project).remove(run_->folder());
  return std::nullopt;
}

Execution::Coordinated Execution::coordinate(PreparedWorkflow& work, Site& site, ResultKeeper& results) {
  const Workflow& whole = work.whole();
  journal::Writer& journal = run_->journal();
  const auto agents =
      site.start({&work.left(), &run_->folder(), &run_->status(), &options_, &signals_, places_for(work)});
  forget_stale_files(work.left());
  os::replace_file(run_->folder().platform(), report::platform_yaml(site.platform()));
  const Costs costs(work.left(), site.platform(), CostModel::real);
  const Payment payment{has_own_nodes(site) ? options_.billing_mode() : BillingMode::whole_run, true};
  const auto planner = [&, planning = options_.planning()](const Costs& any) {
    return plan_for(any, planning, work.objectives(), payment);
  };
  const Plan plan = planner(costs);
  const Plan outlook = announce(work, site, plan, planner);
  const slurm::JobTime time = site.job_id().empty() ? slurm::JobTime{} : slurm::JobTime::of(site.job_id());
  spdlog::info("planned with {}: {}", plan.algorithm, to_text(plan.makespan));
  {
    journal::Record planned =
        rerun_decisions_record(work.dynamic_workflow(), work.start().expansion_inputs());
    add_plan(planned, costs, outlook, *agents, since_start_.elapsed());
    if (outlook.plan_cost)
      journal::add_plan_cost(*planned.mutable_planned(), site.platform(), *outlook.plan_cost,
                             work.whole_objectives(), options_.platform);
    journal.add(planned);
  }

  ProgressDisplay display;
  Coordinator::Options options = options_for(site, time);
  options.observer = [&](const RunStatus& status, Seconds now, std::optional<Attempt> ended) {
    display.update(status, now, ended);
  };
  const std::size_t progress_before = results_and_failures_in(whole, journal.status());
  Coordinator coordinator(work.dynamic_workflow(), results, costs, plan, *agents, journal,
                          std::move(options));
  run_event_loop(coordinator, *agents);
  const Coordinator::Ending ending = coordinator.ending();
  if (options_.uses_history())
    keep_history(whole.name, work.file().folder(),
                 digest_run(whole, site.platform(), journal.status(), coordinator.node_slowdowns()));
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
  // In one write, so that nobody who watches the run sees it ended.
  journal.add(journal::ended_record(status, state, reason));
  journal.add(journal::created_record(status.name, status.workflow_file,
                                      status.predicted_makespan.value_or(Seconds{0})));
  journal.commit_and_sync();
  say("Slurm has requeued the job, and the run will go on then");
}

int Execution::conclude(const std::function<void()>& work) {
  const int exit_status = see_through(work);
  if (!run_->status().job_id.empty() && !run_->status().tasks.empty())
    leave_report(run_->folder(), run_->status());
  return exit_status;
}

int Execution::see_through(const std::function<void()>& work) {
  try {
    work();
  } catch (const StopRequested& request) {
    end(RunState::cancelled, request.what());
  } catch (const InputError& mistake) {
    run_->journal().end(RunState::failed, mistake.what());
    throw;
  } catch (const std::exception& failure) {
    say(failure.what());
    say(report::resume_hint(run_->status(), run_->folder().display_name()));
    try {
      run_->journal().end(RunState::failed, failure.what());
    } catch (const std::exception& again) {
      spdlog::error("the journal stays as it was: {}", again.what());
    }
    return kRunFailed;
  }
  // Slurm should not call a job failed that has handed its run on.
  if (run_->status().was_handed_on && run_->status().state == RunState::pending) return kSuccess;
  print_result(report::summary_text(run_->status(), run_->folder().display_name()));
  return run_->status().state == RunState::succeeded ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
