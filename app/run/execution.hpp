#pragma once

#include <functional>

#include "app/run/locked_run.hpp"
#include "app/run/prepared_workflow.hpp"
#include "app/sites/site.hpp"
#include "runtime/coordinator/coordinator.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::cli {

/// This process as the coordinator of a run, which must outlive it.
class Execution {
 public:
  /// Agents that lose their coordinator start `rescue`, unless it is empty.
  Execution(LockedRun& run, RunOptions options, const std::string& job_id, os::Arguments rescue = {});

  /// Calls `work`, which should `execute`. If that throws, the journal says why the run ended. Prints the
  /// summary, leaves a report if it is in a job, and gives the exit status.
  int conclude(const std::function<void()>& work);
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
  /// They are its own job's, or priced ones that this machine acts out, so it may give them back.
  bool has_own_nodes(const Site& site) const;
  Coordinator::Options options_for(const Site& site, const slurm::JobTime& time) const;
  void forget_stale_files(const Workflow& left) const;
  int see_through(const std::function<void()>& work);
  void end(RunState state, const std::string& reason);

  os::Stopwatch since_start_;
  os::SignalQueue signals_;
  LockedRun* run_;
  RunOptions options_;
  os::Arguments rescue_;
};

}  // namespace weft::cli
