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

namespace weft::cli {

/// A workflow as these options would run it, and what of it is left to do.
class PreparedWorkflow {
 public:
  enum class Purpose : std::uint8_t {
    /// A user starts or resumes the run.
    start,
    /// The same under --test-only, which changes nothing.
    dry_run,
    /// A coordinator takes up a run that was started before.
    coordination,
    /// A job prepares its successor, while its own tasks may still be ending.
    handover,
  };

  /// It gives the workflow stand-ins for a replay, and what earlier runs measured. `run` is the run so far,
  /// if any. Throws an InputError if that seems to be of another workflow.
  PreparedWorkflow(WorkflowFile file, const RunOptions& options, const LockedRun* run, Purpose purpose);
  PreparedWorkflow(const PreparedWorkflow&) = delete;
  PreparedWorkflow& operator=(const PreparedWorkflow&) = delete;
  ~PreparedWorkflow() = default;

  /// Its workflow has only a name and a source; the rest is in `dynamic_workflow`.
  const WorkflowFile& file() const { return file_; }
  Project& project() { return project_; }
  const Resumption& start() const { return start_; }
  std::uint64_t round() const { return round_; }
  DynamicWorkflow& dynamic_workflow() { return dynamic_workflow_; }
  const Workflow& whole() const { return dynamic_workflow_.whole(); }
  /// It may have no tasks.
  const Workflow& left() const { return dynamic_workflow_.left(); }
  /// What is left, with what its globs, tables and sub-workflows are likely to add. Empty if it has none to
  /// read.
  std::optional<Workflow> foreseen(const Platform* platform = nullptr) const;

  /// The user's, or those that the run had before.
  const Objectives& whole_objectives() const { return whole_objectives_; }
  /// What is left of them.
  const Objectives& objectives() const { return objectives_; }
  void tell_objectives_left() const;

  /// Of the tasks that are left. Throws an InputError.
  void require_inputs() const;
  /// Throws an InputError for anything that would stop it on these nodes.
  void require_runnable(const Platform& platform) const;
  /// Throws an InputError if a task would harm a file of the user's, or read a stale one. `run` is empty if
  /// its folder is still to be named.
  void require_safe(const os::Path& run) const;
  /// What no output may hold.
  std::vector<std::string> protected_paths(const os::Path& run) const;
  /// The shared outputs of the tasks that are left, and of those that are foreseen.
  WriteSet writes() const;
  /// `observer` gets the outputs that each growth adds, and may throw to end the run.
  void on_growth(std::function<void(const WriteSet&)> observer) { on_growth_ = std::move(observer); }
  /// Tells the user what stands and why the rest runs, or in a plain run, what --resume would skip.
  void explain() const;

 private:
  std::shared_ptr<Workflow> prepare(const RunOptions& options, const LockedRun* run, Purpose purpose);
  Resumption resume(std::shared_ptr<Workflow> workflow, const LockedRun* run, bool resumes);
  void admit(Workflow& part) const;
  void require_same_workflow(const RunStatus& past) const;

  WorkflowFile file_;
  bool tasks_are_jobs_;
  bool is_resumed_;
  /// The results of other runs count.
  bool resumes_;
  std::uint64_t round_;
  Objectives whole_objectives_;
  Objectives objectives_;
  mutable std::set<std::string> told_;
  std::function<void(const WriteSet&)> on_growth_;
  PastRuns past_runs_;
  Project project_;
  /// Of a plain run that is not the first: what --resume would start from.
  std::optional<Resumption> if_resumed_;
  Resumption start_;
  DynamicWorkflow dynamic_workflow_;
};

}  // namespace weft::cli
