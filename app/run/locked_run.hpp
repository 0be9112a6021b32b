#pragma once

#include "app/config/run_config.hpp"
#include "app/workflow/input_files.hpp"
#include "runtime/fleet/handover.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// Gives a random id for a round. A round lasts from when the user starts or resumes a run until the run
/// ends.
std::uint64_t new_round();

/// Makes the folder and journal of a run that has not started.
RunFolder create_run(const WorkflowFile& file, const RunConfig& config, std::uint64_t round,
                     std::optional<Seconds> predicted_makespan);

/// Looks only at the runs that were started from the current folder.
std::optional<RunFolder> latest_run_of(const WorkflowFile& file);

/// Gives the run that --resume continues: the one in --run-dir, or else the workflow's latest unless that has
/// succeeded. Throws RunInUse if a job has it or waits for it, unless the new run `can_wait`.
std::optional<RunFolder> run_to_resume(const WorkflowFile& file, const RunConfig& config,
                                       bool can_wait = false);

/// A run that no other process may write to while this lives.
class LockedRun {
 public:
  /// Throws RunInUse. A coordinator that has a supervisor gives its `handover`, which must outlive this
  /// object.
  LockedRun(RunFolder folder, const RunConfig& config, bool has_remote_agents, Observer& observer,
            Handover* handover = nullptr);

  Handover* handover() const { return handover_; }
  /// The agents of the job's last coordinator may have tasks and files, and wait for this one.
  bool takes_agents_over() const { return takes_agents_over_; }
  const RunLock& lock() const { return run_lock_; }

  const RunFolder& folder() const { return folder_; }
  const os::Path& run_lock() const { return run_lock_.path(); }
  journal::Writer& journal() { return journal_.writer(); }
  const RunStatus& status() const { return journal_.status(); }

  /// Throws if another process has taken this one for dead.
  void confirm() { run_lock_.confirm(); }
  /// Makes the run wait for a coordinator, which will run this workflow. A new round restarts the run's
  /// clock.
  void renew(const WorkflowFile& file, std::uint64_t round, std::optional<Seconds> predicted_makespan,
             bool is_handover = false);

 private:
  RunFolder folder_;
  RunLock run_lock_;
  journal::OpenJournal journal_;
  Handover* handover_;
  bool takes_agents_over_ = false;
};

}  // namespace weft::app
