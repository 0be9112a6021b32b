#pragma once

#include "weft/cli/held_run.hpp"
#include "weft/cli/input_files.hpp"
#include "weft/cli/run_options.hpp"
#include "weft/resume/verdicts.hpp"

namespace weft::cli {

/// A workflow as these options would run it, and what of it is left to do.
class Work {
 public:
  /// It gives the workflow stand-ins for a replay, and what earlier runs measured. `run` is the run so far,
  /// if any. Throws an InputError if that seems to be of another workflow.
  Work(WorkflowFile file, const RunOptions& options, const HeldRun* run = nullptr);

  const WorkflowFile& file() const { return file_; }
  const PerTask<Verdict>& verdicts() const { return verdicts_; }
  /// It may have no tasks.
  const Workflow& left() const { return remainder_ ? *remainder_ : file_.workflow; }

  /// Of the tasks that are left. Throws an InputError.
  void require_inputs() const;
  /// Throws an InputError for anything that would stop it on these nodes.
  void require_runnable(const Platform& platform) const;
  /// Tells the user what stands, and why the rest of what had ended runs again.
  void explain() const;

 private:
  WorkflowFile file_;
  PerTask<Verdict> verdicts_;
  std::optional<Workflow> remainder_;
  /// Tasks with results that the workflow no longer has.
  std::vector<std::string> dropped_;
};

}  // namespace weft::cli
