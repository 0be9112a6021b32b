#pragma once

#include "app/config/run_config.hpp"
#include "app/workflow/input_files.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::cli {

/// The number for a run that its user starts or resumes.
std::uint64_t new_round();

/// Makes the folder and journal of a run that has not started.
RunFolder create_run(const WorkflowFile& file, const RunOptions& options, std::uint64_t round,
                     std::optional<Seconds> predicted_makespan);

/// Of those that were started from this folder.
std::optional<RunFolder> latest_run_of(const WorkflowFile& file);

/// The run that --resume goes on with: the one in --run-dir, else the workflow's latest unless that has
/// succeeded. Throws RunInUse if a job has it or waits for it, unless the new run `can_wait`.
std::optional<RunFolder> run_to_resume(const WorkflowFile& file, const RunOptions& options,
                                       bool can_wait = false);

/// A run that no other process may write to while this lives.
class LockedRun {
 public:
  /// Throws RunInUse.
  LockedRun(RunFolder folder, const RunOptions& options, bool has_remote_agents);

  const RunFolder& folder() const { return folder_; }
  const os::Path& run_lock() const { return run_lock_.path(); }
  journal::Writer& journal() { return journal_.writer(); }
  const RunStatus& status() const { return journal_.status(); }

  /// Throws if another process has taken this one for dead.
  void confirm() { run_lock_.confirm(); }
  /// The run now waits for a coordinator, which is to run this workflow. A new round starts its clock afresh.
  void renew(const WorkflowFile& file, std::uint64_t round, std::optional<Seconds> predicted_makespan,
             bool is_handover = false);

 private:
  RunFolder folder_;
  RunLock run_lock_;
  journal::OpenJournal journal_;
};

}  // namespace weft::cli
