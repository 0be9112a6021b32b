#include <thread>

#include <fmt/core.h>

#include "app/project/live_runs.hpp"
#include "app/run/execution.hpp"
#include "app/submit/submission.hpp"
#include "app/submit/successors.hpp"
#include "base/os/host.hpp"
#include "base/os/signals.hpp"
#include "base/os/supervision.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "runtime/journal/records.pb.h"

namespace weft::cli {
namespace {

/// Forks a coordinator, and another whenever one is killed. Each gets nothing, and the parent the last one's
/// exit status.
std::optional<int> keep_coordinator_going() {
  constexpr int kMostRestarts = 100;
  for (int restarts = 0;; ++restarts) {
    const auto ended = os::fork_and_supervise([](pid_t) { return std::chrono::minutes(1); });
    if (!ended) return std::nullopt;
    if (ended->exit.signal == 0 || ended->was_asked_to_stop || restarts == kMostRestarts)
      return ended->exit.code;
    say("the coordinator was killed by " + os::signal_name(ended->exit.signal) + "; starting another");
  }
}

/// Whoever submitted the job may hold the run a moment longer.
std::unique_ptr<LockedRun> hold_when_free(const RunFolder& folder, const RunOptions& options) {
  for (const os::Stopwatch watch;; std::this_thread::sleep_for(options.timing().beat())) {
    try {
      return std::make_unique<LockedRun>(folder, options, true);
    } catch (const RunInUse&) {
      if (watch.elapsed() > options.timing().node_timeout * 4) throw;
    }
  }
}

void require_progress(const RunStatus& status) {
  constexpr int kMostCrashes = 5;
  if (status.crashes_without_progress < kMostCrashes) return;
  throw std::runtime_error(
      fmt::format("{} coordinators in a row died before any task succeeded; a task may be killing its host",
                  kMostCrashes));
}

}  // namespace

/// The body of a submitted job. It runs the workflow as it was at submission, whatever the file holds now,
/// and goes on from wherever the run stands.
int job_command(Flags& flags) {
  std::string path;
  RunOptions options;
  flags.required("FILE", path, "Where the workflow was submitted from");
  options.declare(flags);
  const os::Arguments sbatch_flags = flags.take_passed_on("The job's sbatch flags go after --");
  flags.parse();
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for the batch script that weft writes; use weft run");
  const RunFolder folder(options.run_dir);
  if (!folder.holds_run()) {
    throw InputError(folder.path().native() + " holds no run on this node; submit from a shared file system");
  }
  if (const auto status = keep_coordinator_going()) return *status;

  const auto run = hold_when_free(folder, options);
  os::remove_tree(folder.submitting());
  os::Arguments rescue = job_arguments("rescue", options, path, sbatch_flags);
  rescue.insert(rescue.begin() + 2, fmt::format("--epoch={}", run->status().epoch + 1));
  Execution execution(*run, options, allocation->job_id, std::move(rescue));
  return execution.conclude([&] {
    require_progress(run->status());
    PreparedWorkflow work(WorkflowFile::parse(read_input(folder.workflow()), path), options, run.get(),
                          PreparedWorkflow::Purpose::coordination);
    {
      const LiveRuns live(work.project());
      const WriteSet writes = work.writes();
      const os::Fd lock = live.lock();
      live.require_no_other_writer(writes, {.own_run = folder.path(), .has_begun = true});
      live.add(folder, writes);
    }
    const std::unique_ptr<Site> site =
        options.tasks_are_jobs()
            ? jobs_site(*allocation, work.foreseen().value_or(work.left()), options, sbatch_flags)
            : choose_site({}, options.platform);
    work.require_runnable(site->platform());
    if (const auto time_up = execution.execute(work, *site))
      go_on_after_time_limit({run.get(), path, options, sbatch_flags, allocation->job_id}, *time_up);
  });
}

}  // namespace weft::cli
