#pragma once

#include "app/workflow/input_files.hpp"
#include "planner/learning/past_run.hpp"
#include "runtime/growth/expected_expansion.hpp"

namespace weft::cli {

/// Empty if there is nothing, or too much.
std::string content_now(const Source& source, const os::Path& folder);

/// What a workflow's earlier runs measured.
class PastRuns {
 public:
  /// Unless it `uses_history`, there are none.
  PastRuns(const WorkflowFile& file, bool uses_history);

  /// Gives the workflow its estimates. Its inputs from `first` on are measured if that helps, or
  /// `in_any_case`.
  void teach(Workflow& workflow, FileId first = {}, bool in_any_case = false) const;
  /// As it would grow by the files that are there now, or else by what it read the last time.
  ExpectedWorkflow expand_as_expected(
      Workflow workflow, PerTask<RerunDecision> rerun_decisions = {}, Admit admit = [](Workflow&) {}) const;

 private:
  std::optional<ExpansionInput> likely_expansion_input(const std::string& task,
                                                       const DeferredExpansion& expansion) const;

  os::Path folder_;
  std::vector<PastRun> runs_;
};

/// A run stands even if what it measured cannot be kept.
void keep_history(const std::string& name, const os::Path& folder, const PastRun& run);

}  // namespace weft::cli
