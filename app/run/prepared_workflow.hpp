#pragma once

#include <set>

#include "app/config/run_config.hpp"
#include "app/project/project.hpp"
#include "app/run/locked_run.hpp"
#include "app/workflow/input_files.hpp"
#include "app/workflow/past_runs.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/results/resumption.hpp"
#include "runtime/store/write_set.hpp"

namespace weft::app {

/// A workflow as a configuration would run it, and what is left to do of it.
class PreparedWorkflow {
 public:
  enum class Purpose : std::uint8_t {
    /// A user starts or resumes the run.
    start,
    /// A user asks for --dry-run, or for --test-only, which changes nothing.
    dry_run,
    /// A coordinator takes up a run that was started before.
    coordination,
    /// A job prepares its successor, while its own tasks may still be ending.
    handover,
  };

  /// It gives the workflow stand-ins for a replay, and what earlier runs measured. `run` is the run so far,
  /// if any. Throws an InputError if that seems to be of another workflow.
  PreparedWorkflow(WorkflowFile file, const RunConfig& config, const LockedRun* run, Purpose purpose,
                   Observer& observer);
  PreparedWorkflow(const PreparedWorkflow&) = delete;
  PreparedWorkflow& operator=(const PreparedWorkflow&) = delete;
  ~PreparedWorkflow() = default;

  /// Its workflow has only a name and a source; the rest is in `dynamic_workflow`.
  const WorkflowFile& file() const { return file_; }
  Project& project() { return project_; }
  const Resumption& start() const { return start_; }
  std::uint64_t round() const { return round_; }
  capture::CaptureLog& captured() { return captured_; }
  /// Whether a driver's job that completed before this round may count as done.
  bool resumes_jobs() const { return resumes_ && choices_.empty(); }
  DynamicWorkflow& dynamic_workflow() { return dynamic_workflow_; }
  const Workflow& whole() const { return dynamic_workflow_.whole(); }
  /// It may have no tasks.
  const Workflow& left() const { return dynamic_workflow_.left(); }
  /// Gives what is left, with the tasks that its globs, tables and sub-workflows are likely to add. It gives
  /// nothing if none of those is still to be read.
  std::optional<Workflow> with_expected_tasks(const Platform* platform = nullptr) const;

  /// These are the objectives that the user gave now, or that the run had before.
  const Objectives& whole_objectives() const { return whole_objectives_; }
  /// These are the same objectives, minus the time and money that the run has used.
  const Objectives& objectives() const { return objectives_; }
  void tell_objectives_left() const;

  /// Throws an InputError if a task that is left lacks an input.
  void require_inputs() const;
  /// Fits its batch scripts to these nodes, and throws an InputError for anything that would stop it there.
  void require_runnable(const Platform& platform);
  /// Throws an InputError if a task would harm a file of the user's, or read a stale one. `run` is empty if
  /// its folder is still to be named.
  void require_safe(const os::Path& run) const;
  /// Gives weft's own files and folders, which no output may contain.
  std::vector<std::string> protected_paths(const os::Path& run) const;
  /// Gives the shared outputs of the tasks that are left, or are expected to be added.
  WriteSet writes() const;
  /// `handler` gets the outputs that each growth adds, and may throw to end the run.
  void on_growth(std::function<void(const WriteSet&)> handler) { on_growth_ = std::move(handler); }
  /// Counts the tasks that --target or --only leaves out.
  std::size_t left_out_count() const;
  /// Tells the user what is up to date and why the rest runs, or in a plain run, what --resume would skip.
  void explain() const;

 private:
  std::shared_ptr<Workflow> prepare(const RunConfig& config, const LockedRun* run, Purpose purpose);
  Resumption resume(std::shared_ptr<Workflow> workflow, const LockedRun* run, bool resumes);
  void admit(Workflow& part) const;
  void require_same_workflow(const RunStatus& past) const;

  Observer* observer_;
  WorkflowFile file_;
  RunMode mode_;
  Choices choices_;
  bool is_resumed_;
  /// The results of other runs count.
  bool resumes_;
  std::uint64_t round_;
  Objectives whole_objectives_;
  Objectives objectives_;
  mutable std::set<std::string> warnings_given_;
  std::function<void(const WriteSet&)> on_growth_;
  PastRuns past_runs_;
  Project project_;
  capture::CaptureLog captured_;
  /// If an earlier run exists and this one does not resume, this is what --resume would start from.
  std::optional<Resumption> if_resumed_;
  Resumption start_;
  DynamicWorkflow dynamic_workflow_;
};

}  // namespace weft::app
