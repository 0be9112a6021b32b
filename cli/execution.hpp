#pragma once

#include <functional>

#include "weft/cli/held_run.hpp"
#include "weft/cli/site.hpp"
#include "weft/cli/work.hpp"

namespace weft::cli {

/// This process as the coordinator of a run, which must outlive it.
class Execution {
 public:
  /// Agents that lose their coordinator start `rescue`, unless it is empty.
  Execution(HeldRun& run, RunOptions options, const std::string& job_id, os::Arguments rescue = {});

  /// Calls `work`, which should `execute`. If that throws, the journal says why the run ended. Prints the
  /// summary and gives the exit status.
  int conclude(const std::function<void()>& work);
  /// Starts agents, measures, plans, and runs the tasks.
  void execute(const Work& work, Site& site);

 private:
  wire::RunPlaces places_for(const WorkflowFile& file) const;
  void end(RunState state, const std::string& reason);

  os::Stopwatch since_start_;
  os::SignalQueue signals_;
  HeldRun* run_;
  RunOptions options_;
  os::Arguments rescue_;
};

}  // namespace weft::cli
