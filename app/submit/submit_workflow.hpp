#pragma once

#include "app/config/weft_arguments.hpp"
#include "app/observer.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// Throws an InputError if sbatch is not on the PATH.
void require_sbatch();

struct SubmitResult {
  /// This is empty if all was up to date, so that sbatch did not run.
  std::optional<os::Exit> sbatch;
  /// This is empty if no job was submitted.
  std::optional<RunFolder> run;
  /// The flags held --wait, and the run did not succeed.
  bool has_run_failed = false;
};

/// Submits a workflow as `sbatch --dag` does, but needs no plugin. sbatch shares this process's output
/// streams.
SubmitResult submit_workflow(const SubmittedWorkflow& submitted, Observer& observer);

}  // namespace weft::app
