#pragma once

#include <map>
#include <set>

#include "runtime/results/result_check.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft {

/// What to do about each task of a workflow, by the record and the disk.
struct Decisions {
  PerTask<RerunDecision> rerun_decisions;
  /// Of the tasks that stand, or only remake an output.
  TaskEnds ends;
  /// It runs whatever the tasks before it give. Any other that does not stand may yet turn out to.
  PerTask<bool> is_certain;
  /// The outputs of each task that are gone, and not missed unless a task that runs needs them.
  std::map<TaskId, std::vector<FileId>> lost;
  /// Globs, tables and sub-workflows that can be read now, as all before them stands.
  std::vector<TaskId> readable;
  /// The tasks of those iterations of loops that have ended.
  std::set<TaskId> of_ended_iterations;
  /// Sub-workflows that must run again from their start, by family, and why.
  std::map<std::uint64_t, std::string> restarts;

  bool is_up_to_date(TaskId task) const {
    return rerun_decisions[task].kind == RerunDecision::Kind::up_to_date;
  }
};

/// What a decision takes as given.
struct RerunAssumptions {
  IsSaved is_saved = [](const File&, const results::Result&) { return false; };
  /// The names of the tasks that an earlier job of the run has given up, and that stay failed.
  std::set<std::string> failed_for_good;
  /// Sweeps that have no members.
  std::set<TaskId> empty_sweeps;
  std::map<std::uint64_t, std::string> restarts;

  // During a run: the tasks that have ended, those that have been let start, and those that are sure to be.
  const TaskEnds* ended = nullptr;
  const PerTask<bool>* is_started = nullptr;
  const PerTask<bool>* is_certain = nullptr;
};

/// What has been found of each task whose parents have ended. It saves a later decision the looking.
using Findings = PerTask<std::optional<ResultCheck::Finding>>;

/// It takes a pass over the workflow.
Decisions decide_reruns(TaskResults& results, const RerunAssumptions& assumptions, Findings& findings);

}  // namespace weft
