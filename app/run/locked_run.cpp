#include "app/run/locked_run.hpp"

#include <random>

#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "base/os/host.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/store/run_index.hpp"
#include "runtime/store/saved_settings.hpp"

namespace weft::app {
namespace {

/// A run inside a task must not hide the user's own.
void note_started_here(const RunFolder& folder) {
  if (!os::variable("WEFT_TASK")) run_index::add_started_here(folder);
}

/// The project may have been moved, or copied with its runs.
bool is_run_of(const RunFolder& run, const WorkflowFile& file) {
  // The first record is enough, and so another run's damage is no obstacle.
  const os::Path first = journal::workflow_file_in(run.journal());
  if (first == file.path || first.filename() != file.path.filename()) return first == file.path;
  std::error_code unreadable;
  const RunFolder original(first.parent_path() / kRunsFolder / run.path().filename());
  const bool is_copy = original.path() != run.path() && original.holds_run() &&
                       journal::workflow_file_in(original.journal()) == first;
  return is_copy || !std::filesystem::exists(first, unreadable);
}

}  // namespace

std::uint64_t new_round() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

std::optional<RunFolder> latest_run_of(const WorkflowFile& file) {
  for (const RunFolder& run : run_index::all_started_here()) {
    if (is_run_of(run, file)) return run;
  }
  return std::nullopt;
}

RunFolder create_run(const WorkflowFile& file, const RunConfig& config, std::uint64_t round,
                     std::optional<Seconds> predicted_makespan) {
  RunFolder folder = RunFolder::create(config.run_dir, file.workflow.name, file.text);
  try {
    save_settings(folder, file.settings);
    if (predicted_makespan) os::replace_file(folder.submitting(), "");
    journal::create(folder.journal(),
                    journal::with_round(
                        journal::created_record(file.workflow.name, file.path, predicted_makespan), round));
  } catch (const std::system_error&) {
    folder.discard();
    throw;
  }
  note_started_here(folder);
  return folder;
}

std::optional<RunFolder> run_to_resume(const WorkflowFile& file, const RunConfig& config, bool can_wait) {
  std::optional<RunFolder> run = config.run_dir.empty() ? latest_run_of(file) : RunFolder(config.run_dir);
  if (!run || !run->holds_run()) return std::nullopt;
  // The jobs that a copy's journal names are the original's, and the record has all that a new run needs.
  if (const os::Path first = journal::workflow_file_in(run->journal());
      config.run_dir.empty() && first != file.path && os::exists_after_refresh(first))
    return std::nullopt;
  if (journal::ends_in_success(run->journal())) return config.run_dir.empty() ? std::nullopt : run;
  const RunStatus status = current_status(*run);
  // Going on with a few of its tasks would drop the rest from its status, and call it a success.
  const bool is_partial = !config.choices.targets.empty() || !config.choices.only.empty();
  if (is_partial && config.run_dir.empty() && has_ended(status.state)) return std::nullopt;
  if (!status.submitted || has_ended(status.state) || status.job_id.empty()) return run;
  if (can_wait && config.run_dir.empty()) return std::nullopt;
  throw RunInUse(
      fmt::format("the run in {} is still going, in job {}; wait for it, or stop it with weft cancel",
                  run->display_name(), status.job_id));
}

LockedRun::LockedRun(RunFolder folder, const RunConfig& config, bool has_remote_agents, Observer& observer,
                     Handover* handover)
    : folder_(std::move(folder)),
      run_lock_(folder_.locks(),
                {config.node_timeout, has_remote_agents, handover != nullptr && handover->has_agents()},
                [&observer] {
                  observer.on_notice("waiting until the last coordinator and its tasks must be gone");
                }),
      journal_(folder_.journal(), run_lock_),
      handover_(handover) {
  if (handover == nullptr) return;
  // Another process may have had the run in between.
  if (status().state != RunState::running || status().epoch > handover->epoch) *handover = {};
  handover->epoch = status().epoch + 1;
  takes_agents_over_ = handover->has_tasks();
}

void LockedRun::renew(const WorkflowFile& file, std::uint64_t round,
                      std::optional<Seconds> predicted_makespan, bool is_handover) {
  os::replace_file(folder_.workflow(), file.text);
  save_settings(folder_, file.settings);
  journal::Record created = journal::created_record(file.workflow.name, file.path, predicted_makespan);
  created.mutable_created()->set_is_handover(is_handover);
  if (predicted_makespan) os::replace_file(folder_.submitting(), "");
  journal().add(round == status().round() ? created : journal::with_round(created, round));
  journal().commit_and_sync();
  note_started_here(folder_);
}

}  // namespace weft::app
