#pragma once

#include "app/workflow/input_files.hpp"
#include "planner/learning/past_run.hpp"
#include "runtime/capture/capture_log.hpp"
#include "runtime/growth/expected_expansion.hpp"
#include "weft/model/schedule.hpp"

namespace weft::app {

/// Gives what a glob matches or a file holds. It is empty if there is nothing, or too much to read.
std::string content_now(const Source& source, const os::Path& folder);

/// What a workflow's earlier runs measured.
class PastRuns {
 public:
  /// Without `uses_history`, it knows of no runs. It asks Slurm about the scripts that have no history.
  PastRuns(const WorkflowFile& file, bool uses_history, Observer& observer);
  PastRuns(os::Path folder, std::vector<PastRun> runs) : folder_(std::move(folder)), runs_(std::move(runs)) {}

  /// Gives the workflow its estimates. It measures the inputs from `first` on if an estimate may depend on
  /// their sizes, or if `always_measures`.
  void apply_estimates(Workflow& workflow, FileId first = {}, bool always_measures = false) const;
  /// Expands the workflow from the files that are there now, or else from what its last run read.
  ExpectedWorkflow expand_as_expected(
      Workflow workflow, PerTask<RerunDecision> rerun_decisions = {},
      const Admit& admit = [](Workflow&) {}) const;

 private:
  std::optional<capture::Outline> last_outline(const std::string& key) const;
  std::optional<ExpansionInput> likely_expansion_input(const std::string& task,
                                                       const DeferredExpansion& expansion) const;

  os::Path folder_;
  std::vector<PastRun> runs_;
};

/// A failure is only a notice, as it must not fail the run.
void keep_history(const std::string& name, const os::Path& folder, const PastRun& run, Observer& observer);

/// Adds what predicts the jobs of each driver whose script has completed.
void add_outlines(const capture::CaptureLog& log, PastRun& run);

/// Keeps a prediction from being shorter than a driver's script took when it last ran.
void allow_for_scripts(const Workflow& workflow, Seconds& makespan, std::optional<MakespanRange>& range);

}  // namespace weft::app
