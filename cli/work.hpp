#pragma once

#include <set>

#include "weft/cli/held_run.hpp"
#include "weft/cli/input_files.hpp"
#include "weft/cli/past_runs.hpp"
#include "weft/cli/run_options.hpp"
#include "weft/growth/unfolding.hpp"

namespace weft::cli {

/// A workflow as these options would run it, and what of it is left to do.
class Work {
 public:
  /// It gives the workflow stand-ins for a replay, and what earlier runs measured. `run` is the run so far,
  /// if any. Throws an InputError if that seems to be of another workflow.
  Work(WorkflowFile file, const RunOptions& options, const HeldRun* run = nullptr);

  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  ~Work() = default;

  /// Its workflow has only a name and a source; the rest is in `unfolding`.
  const WorkflowFile& file() const { return file_; }
  Unfolding& unfolding() { return unfolding_; }
  const Workflow& whole() const { return unfolding_.whole(); }
  /// It may have no tasks.
  const Workflow& left() const { return unfolding_.left(); }
  /// What is left, with what its globs, tables and sub-workflows are likely to add. Empty if it has none to
  /// read.
  std::optional<Workflow> foreseen(const Platform* platform = nullptr) const;

  /// The user's, or those that the run had before.
  const Terms& whole_terms() const { return whole_terms_; }
  /// What is left of them.
  const Terms& terms() const { return terms_; }
  void tell_terms_left() const;

  /// Of the tasks that are left. Throws an InputError.
  void require_inputs() const;
  /// Throws an InputError for anything that would stop it on these nodes.
  void require_runnable(const Platform& platform) const;
  /// Tells the user what stands, and why the rest of what had ended runs again.
  void explain() const;

 private:
  Unfolding unfold(const RunOptions& options, const HeldRun* run);
  void admit(Workflow& part) const;

  WorkflowFile file_;
  bool tasks_are_jobs_;
  bool is_resumed_;
  Terms whole_terms_;
  Terms terms_;
  mutable std::set<std::string> told_;
  PastRuns past_runs_;
  Unfolding unfolding_;
  /// Tasks with results that the workflow no longer has.
  std::vector<std::string> dropped_;
};

}  // namespace weft::cli
