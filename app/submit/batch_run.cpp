#include "app/submit/batch_run.hpp"

#include <thread>

#include <fmt/core.h>

#include "app/jobs/elastic_site.hpp"
#include "app/jobs/jobs_site.hpp"
#include "app/project/live_runs.hpp"
#include "app/run/execution.hpp"
#include "app/sites/site_choice.hpp"
#include "app/submit/pin_review.hpp"
#include "app/submit/successors.hpp"
#include "base/os/shared_memory.hpp"
#include "base/os/signals.hpp"
#include "base/os/supervision.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/sizing/request.hpp"

namespace weft::app {
namespace {

/// Forks a coordinator, and another whenever one is killed. It returns nothing in a coordinator. In the
/// parent, it returns how the last one exited.
std::optional<os::Exit> keep_coordinator_going(Observer& observer) {
  constexpr int kMostRestarts = 100;
  for (int restarts = 0;; ++restarts) {
    const auto ended = os::fork_and_supervise([](pid_t) { return std::chrono::minutes(1); });
    if (!ended) return std::nullopt;
    if (ended->exit.signal == 0 || ended->was_asked_to_stop || restarts == kMostRestarts) return ended->exit;
    observer.on_notice("the coordinator was killed by " + os::signal_name(ended->exit.signal) +
                       "; starting another");
  }
}

/// Whoever submitted the job may hold the run a moment longer.
std::unique_ptr<LockedRun> lock_when_free(const RunFolder& folder, const RunConfig& config,
                                          Handover& handover, Observer& observer) {
  for (const os::Stopwatch watch;; std::this_thread::sleep_for(config.timing().beat())) {
    try {
      return std::make_unique<LockedRun>(folder, config, true, observer, &handover);
    } catch (const RunInUse&) {
      if (watch.elapsed() > config.node_timeout * 4) throw;
    }
  }
}

void require_progress(const RunStatus& status) {
  constexpr int kMostCrashes = 5;
  if (status.crashes_without_progress < kMostCrashes) return;
  throw std::runtime_error(fmt::format(
      "{} coordinators in a row died before any new task succeeded; a task may be killing its host",
      kMostCrashes));
}

/// The job that preempts this one takes its nodes. Slurm lets no running job change its pin, so this is the
/// only moment at which it can be done.
void release_pin_if_requeued(const LockedRun& run, const std::string& job_id, Observer& observer) try {
  if (run.status().state == RunState::pending && slurm::is_being_requeued(job_id)) release_pin(job_id);
} catch (const std::runtime_error& failure) {
  observer.on_notice(failure.what());
}

/// A sub-workflow stays unread here, as it may need other jobs than it did last time.
Workflow with_all_likely_steps(const PreparedWorkflow& work) {
  Workflow workflow = work.left();
  if (const std::optional<Workflow> expected = work.with_expected_tasks()) {
    for (const Step& step : expected->steps) workflow.steps.add(step);
  }
  return workflow;
}

std::unique_ptr<Site> site_of_job(const slurm::Allocation& allocation, const PreparedWorkflow& work,
                                  const SubmittedWorkflow& submitted, Observer& observer) {
  if (submitted.config.mode == RunMode::elastic)
    return std::make_unique<ElasticSite>(with_all_likely_steps(work), submitted.config,
                                         submitted.sbatch_flags, observer);
  if (!submitted.config.tasks_are_jobs()) return choose_site(submitted.config, {}, observer);
  return std::make_unique<JobsSite>(allocation, work.with_expected_tasks().value_or(work.left()),
                                    submitted.config, submitted.sbatch_flags, observer);
}

}  // namespace

std::variant<RunResult, os::Exit> run_batch_job(const SubmittedWorkflow& submitted, Observer& observer) {
  RunConfig config = submitted.config;
  config.time_warning = slurm::Request(sbatch::CommandLine(submitted.sbatch_flags)).time_warning;
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for the batch script that weft writes; use weft run");
  const RunFolder folder(config.run_dir);
  if (!folder.holds_run()) {
    throw InputError(folder.path().native() + " holds no run on this node; submit from a shared file system");
  }
  const os::SharedMemory<Handover> handover;
  if (const auto ended = keep_coordinator_going(observer)) return *ended;

  const auto run = lock_when_free(folder, config, *handover, observer);
  os::remove_tree(folder.submitting());
  Execution execution(*run, config, allocation->job_id, observer, job_arguments("rescue", submitted));
  RunResult result = execution.conclude([&] {
    require_progress(run->status());
    PreparedWorkflow work(WorkflowFile::of_run(folder, submitted.path, observer), config, run.get(),
                          PreparedWorkflow::Purpose::coordination, observer);
    {
      const LiveRuns live(work.project());
      const WriteSet writes = work.writes();
      const os::Fd lock = live.lock();
      live.require_no_other_writer(writes, {.own_run = folder.path(), .has_begun = true});
      live.add(folder, writes);
    }
    const std::unique_ptr<Site> site = site_of_job(*allocation, work, submitted, observer);
    work.require_runnable(site->platform());
    if (const auto time_up = execution.execute(work, *site))
      go_on_after_time_limit({run.get(), submitted, allocation->job_id}, *time_up, observer);
  });
  release_pin_if_requeued(*run, allocation->job_id, observer);
  return result;
}

}  // namespace weft::app
