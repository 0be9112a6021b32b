#include "weft/cli/held_run.hpp"

#include <fmt/core.h>

#include "records.pb.h"
#include "weft/cli/console.hpp"
#include "weft/cli/run_lookup.hpp"
#include "weft/os/host.hpp"
#include "weft/store/run_index.hpp"

namespace weft::cli {
namespace {

/// A run inside a task, as for a SUBDAG, must not hide the user's own.
void note_started_here(const RunFolder& folder) {
  if (!os::variable("WEFT_TASK")) run_index::add_started_here(folder);
}

RunFolder latest_run_of(const WorkflowFile& file) {
  for (const RunFolder& run : run_index::all_started_here()) {
    // The first record is enough, and so another run's damage is no obstacle.
    const os::Path first = journal::workflow_file_in(run.journal());
    std::error_code unreadable;
    const bool has_moved =
        first.filename() == file.path.filename() && !std::filesystem::exists(first, unreadable);
    if (first == file.path || has_moved) return run;
  }
  throw InputError(fmt::format(
      "no run of {} was started from this folder; name one with --run-dir (with sbatch, --dag-run-dir)",
      file.workflow.source));
}

}  // namespace

RunFolder create_run(const WorkflowFile& file, const RunOptions& options,
                     std::optional<Seconds> predicted_makespan) {
  RunFolder folder = RunFolder::create(options.run_dir, file.workflow.name, file.text);
  try {
    journal::create(folder.journal(),
                    journal::created_record(file.workflow.name, file.path, predicted_makespan));
  } catch (const std::system_error&) {
    folder.discard();
    throw;
  }
  note_started_here(folder);
  return folder;
}

RunFolder run_to_resume(const WorkflowFile& file, const RunOptions& options) {
  RunFolder run = options.run_dir.empty() ? latest_run_of(file) : RunFolder(options.run_dir);
  if (!run.holds_run()) throw InputError(run.display_name() + " holds no run to resume");
  if (const RunStatus status = current_status(run);
      status.submitted && !has_ended(status.state) && !status.job_id.empty())
    throw RunInUse(
        fmt::format("the run in {} is still going, in job {}; wait for it, or stop it with weft cancel",
                    run.display_name(), status.job_id));
  return run;
}

HeldRun::HeldRun(RunFolder folder, const RunOptions& options, bool has_remote_agents)
    : folder_(std::move(folder)),
      claim_(folder_.claims(), {options.timing().node_timeout, has_remote_agents},
             [] { say("waiting until the last coordinator and its tasks must be gone"); }),
      journal_(folder_.journal(), claim_) {}

void HeldRun::renew(const WorkflowFile& file, std::optional<Seconds> predicted_makespan, bool is_handover) {
  os::replace_file(folder_.workflow(), file.text);
  journal::Record created = journal::created_record(file.workflow.name, file.path, predicted_makespan);
  created.mutable_created()->set_is_handover(is_handover);
  journal().add(created);
  journal().commit_and_sync();
  note_started_here(folder_);
}

}  // namespace weft::cli
