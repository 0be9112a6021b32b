#pragma once

#include <functional>

#include "app/run/locked_run.hpp"
#include "app/run/prepared_workflow.hpp"
#include "app/run/run_result.hpp"
#include "app/sites/site.hpp"
#include "runtime/coordinator/coordinator.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {

/// Makes this process the coordinator of a run, which must outlive it. It takes over the process's stop
/// signals and its spdlog logger, so a process coordinates one run at a time.
class Execution {
 public:
  /// Agents that lose their coordinator start `rescue`, unless it is empty.
  Execution(LockedRun& run, RunConfig config, const std::string& job_id, Observer& observer,
            os::Arguments rescue = {});

  /// Calls `work`, which should `execute`. If that throws, the journal says why the run ended. It tells the
  /// observer how the run ended, and leaves a report if it is in a job.
  RunResult conclude(const std::function<void()>& work);
  struct TimeUp {
    Seconds limit{0};
    /// Some task has got a result, or used up an attempt.
    bool made_progress = false;
    std::string reason;
  };
  /// Starts agents, measures, plans, and runs the tasks. If the job's time runs out first, it saves what a
  /// later one needs and leaves the run for the caller to end or to hand on.
  std::optional<TimeUp> execute(PreparedWorkflow& work, Site& site);

 private:
  struct Coordinated {
    RunState state = RunState::failed;
    std::string reason;
    std::optional<TimeUp> time_up;
  };

  /// The agents are gone when it returns or throws.
  Coordinated coordinate(PreparedWorkflow& work, Site& site, ResultKeeper& results);
  wire::RunPlaces places_for(PreparedWorkflow& work) const;
  /// The run may give nodes back if the job is its own, or if this machine emulates a platform with prices.
  bool has_own_nodes(const Site& site) const;
  Coordinator::Options options_for(const Site& site, const slurm::JobTime& time) const;
  void forget_stale_files(const Workflow& left) const;
  RunResult::Ending run_to_end(const std::function<void()>& work);
  void end(RunState state, const std::string& reason);

  os::Stopwatch since_start_;
  os::SignalQueue signals_;
  LockedRun* run_;
  RunConfig config_;
  Observer* observer_;
  os::Arguments rescue_;
};

}  // namespace weft::app
