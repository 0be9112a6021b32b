#pragma once

#include "app/project/live_runs.hpp"
#include "app/run/prepared_workflow.hpp"

namespace weft::app {

/// The first step of both `weft run` and a submission. It finds the run to resume and the work that is left,
/// and checks that doing it harms no file and no other run.
class RunStart {
 public:
  struct Context {
    PreparedWorkflow::Purpose purpose = PreparedWorkflow::Purpose::start;
    bool has_remote_agents = false;
    /// This is the --dependency of the job that is being submitted, if it has one.
    std::string dependency;
  };

  /// Throws an InputError to refuse the run. The configuration must outlive this object.
  RunStart(WorkflowFile file, const RunConfig& config, const Context& context, Observer& observer);

  PreparedWorkflow& work() { return work_; }
  /// All is up to date, and no job that this one waits for can change that.
  bool has_nothing_to_do() const { return has_nothing_to_do_; }
  /// Ends the earlier run if it was left unfinished. There must be nothing to do.
  void close_earlier_run();
  /// Creates or renews the run, and lists it among the live ones. A submitted run has a predicted makespan.
  RunFolder enter(std::optional<Seconds> predicted_makespan);
  /// Call this only after `enter`, and not for a submitted run.
  LockedRun& run() { return *run_; }

 private:
  const RunConfig* config_;
  Observer* observer_;
  bool has_remote_agents_;
  /// This is null until there is a run.
  std::unique_ptr<LockedRun> run_;
  PreparedWorkflow work_;
  bool has_nothing_to_do_;
  LiveRuns::Allowance allowance_;
  WriteSet writes_;
};

}  // namespace weft::app
