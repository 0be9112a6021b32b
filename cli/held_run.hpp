#pragma once

#include "weft/cli/input_files.hpp"
#include "weft/cli/run_options.hpp"
#include "weft/journal/journal_file.hpp"
#include "weft/store/run_folder.hpp"

namespace weft::cli {

/// Makes the folder and journal of a run that has not started.
RunFolder create_run(const WorkflowFile& file, const RunOptions& options,
                     std::optional<Seconds> predicted_makespan);

/// The run that --resume means. Throws an InputError if there is none, or if a job has it or waits for it.
RunFolder run_to_resume(const WorkflowFile& file, const RunOptions& options);

/// A run that no other process may write to while this lives.
class HeldRun {
 public:
  /// Throws RunInUse.
  HeldRun(RunFolder folder, const RunOptions& options, bool has_remote_agents);

  const RunFolder& folder() const { return folder_; }
  const os::Path& claim() const { return claim_.path(); }
  journal::Writer& journal() { return journal_.writer(); }
  const RunStatus& status() const { return journal_.status(); }

  /// The run now waits for a coordinator, which is to run this workflow.
  void renew(const WorkflowFile& file, std::optional<Seconds> predicted_makespan, bool is_handover = false);

 private:
  RunFolder folder_;
  Claim claim_;
  journal::OpenJournal journal_;
};

}  // namespace weft::cli
