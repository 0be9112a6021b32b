#pragma once

#include <map>
#include <set>

#include "runtime/results/result_check.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// Says for each task of a workflow whether it must run, going by the record and the disk.
struct Decisions {
  PerTask<RerunDecision> by_task;
  /// How the tasks ended that are up to date or only remake an output.
  TaskEnds ends;
  /// Whether the task runs whatever its parents produce. Any other task that is to run may yet prove up to
  /// date.
  PerTask<bool> is_certain;
  /// Each task's outputs that are gone, but are made again only if a running task needs them.
  std::map<TaskId, std::vector<FileId>> lost;
  /// The globs, tables and sub-workflows that can be expanded now, because all their parents are up to date.
  std::vector<TaskId> expandable;
  /// The tasks that belong to finished iterations of loops.
  std::set<TaskId> in_ended_iterations;
  /// The sub-workflows that must run again from their start, by `Signature::family`, each with the reason.
  std::map<std::uint64_t, std::string> restarts;
  /// The results that the first try of a sub-DAG takes over from its retries. The run must record them.
  std::vector<results::Result> taken_over;
  /// The tasks that must run even if their own result looks valid, because a later try has outdated it,
  /// or an open attempt is replacing its files.
  std::set<TaskId> outdated;

  bool is_up_to_date(TaskId task) const { return by_task[task].kind == RerunDecision::Kind::up_to_date; }
};

/// The facts that `decide_reruns` takes from its caller.
struct RerunAssumptions {
  /// For finding stale files. A task that would only make a node-local file again must not leave it open
  /// which of the tasks after it are skipped.
  static RerunAssumptions with_local_files() {
    return {.is_saved = [](const File&, const results::Result&) { return true; }};
  }

  IsSaved is_saved = [](const File&, const results::Result&) { return false; };
  /// The names of the tasks that failed for good in an earlier job of this run.
  std::set<std::string> failed_for_good;
  /// The open attempts that the job's last coordinator has left running, by name.
  std::set<std::string> inherited_attempts;
  /// Sweeps that have no members.
  std::set<TaskId> empty_sweeps;
  std::map<std::uint64_t, std::string> restarts;
  /// Tasks that could not be expanded before the run.
  std::set<TaskId> unexpandable;
  /// Adds the jobs that drivers have submitted before, once the rest is decided. It gives the states of those
  /// that have ended.
  std::function<std::map<TaskId, TaskState>(Workflow&, const Decisions&)> add_captured_jobs;
  std::map<TaskId, TaskState> ended_jobs;

  // These are set only during a run. They give the tasks that have ended, that have been allowed to start,
  // and that are certain to run.
  const TaskEnds* ended = nullptr;
  const PerTask<bool>* is_started = nullptr;
  const PerTask<bool>* is_certain = nullptr;
};

/// Caches the check of each task whose parents have ended, so that a later pass need not look at the disk
/// again.
using Findings = PerTask<std::optional<ResultCheck::Finding>>;

/// Decides which tasks must run. It passes over the whole workflow.
Decisions decide_reruns(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings);

}  // namespace weft
