#pragma once

#include <functional>

#include "weft/cli/input_files.hpp"
#include "weft/cli/run_options.hpp"
#include "weft/cli/site.hpp"
#include "weft/journal/journal.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

/// The workflow as these options would run it: with stand-ins for a replay, and with what earlier runs
/// measured.
WorkflowFile as_it_will_run(WorkflowFile file, const RunOptions& options);

/// Throws an InputError for anything that would stop the workflow on these nodes.
void require_runnable(const WorkflowFile& file, const Platform& platform);

/// Makes the folder and journal of a run that has not started.
RunFolder create_run(const WorkflowFile& file, const RunOptions& options,
                     std::optional<Seconds> predicted_makespan);

/// This process as the coordinator of a run that was created and not yet started.
class Execution {
 public:
  Execution(RunFolder folder, RunOptions options, const std::string& job_id);

  /// Calls `work`, which should `execute`. If that throws, the journal says why the run ended. Prints the
  /// summary and gives the exit status.
  int conclude(const std::function<void()>& work);
  /// Starts agents, measures, plans, and runs the tasks.
  void execute(const WorkflowFile& file, Site& site);

 private:
  wire::RunPlaces places_for(const WorkflowFile& file) const;

  os::Stopwatch since_start_;
  os::SignalQueue signals_;
  RunFolder folder_;
  RunOptions options_;
  journal::Writer journal_;
};

}  // namespace weft::cli
