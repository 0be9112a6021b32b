#include "app/project/live_runs.hpp"

#include <algorithm>
#include <climits>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "app/status/run_lookup.hpp"
#include "base/os/process.hpp"
#include "base/os/state_folder.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/lock/run_lock.hpp"

namespace weft::app {

namespace {

std::string link_name_of(const RunFolder& run) {
  return fmt::format("{:016x}", hash_text(0, run.path().native()));
}

/// The marker file expires, as an sbatch that is killed leaves it behind.
bool is_being_submitted(const RunFolder& run) {
  std::error_code missing;
  const auto since = std::filesystem::last_write_time(run.submitting(), missing);
  return !missing && std::filesystem::file_time_type::clock::now() - since < std::chrono::minutes(1);
}

bool is_awaited(const RunStatus& other, std::string dependency) {
  if (dependency.find("singleton") != std::string::npos) return true;
  std::ranges::replace_if(
      dependency, [](char letter) { return letter == ',' || letter == '?' || letter == '+'; }, ':');
  return std::ranges::count(split(dependency, ':'), other.job_id) > 0;
}

/// A task may start a run of its own, which writes that task's outputs.
bool has_this_process_as_task(const RunStatus& other) {
  const auto name = os::variable("WEFT_TASK");
  return name && std::ranges::any_of(other.tasks.with_placeholders(),
                                     [&](const TaskStatus& task) { return task.name == *name; });
}

std::string refusal_for(const RunFolder& run, const RunStatus& status, const std::string& path) {
  return fmt::format(
      "the run in {}{} is {}, and writes '{}' too; wait for it, or stop it with weft cancel {}",
      run.display_name(), status.job_id.empty() ? "" : " (job " + status.job_id + ")",
      status.state == RunState::running ? "still going" : "queued", one_line(path),
      status.submitted && !status.job_id.empty() ? status.job_id : run.display_name());
}

}  // namespace

LiveRuns::LiveRuns(const Project& project)
    : project_(&project), folders_{project.store() / "live", state_folder() / "live"} {}

os::Fd LiveRuns::lock() const {
  // It is held for a moment only, so a longer wait means a holder that is stopped or dead.
  constexpr Seconds kLongestWait{30};
  project_->make_store();
  os::Fd file = os::open_file(project_->store() / "lock", O_RDWR | O_CREAT);
  for (const os::Stopwatch waited;
       flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && waited.elapsed() < kLongestWait;)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return file;
}

std::optional<RunStatus> LiveRuns::status_if_live(const RunFolder& run) try {
  if (!run.holds_run()) return std::nullopt;
  const bool is_submitting = is_being_submitted(run);
  RunStatus status = current_status(run);
  if (is_submitting && has_ended(status.state)) status = journalled_status(run);
  const bool is_live = !has_ended(status.state) && (status.submitted || RunLock::is_held(run.locks()));
  return is_live ? std::optional(std::move(status)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // nothing can go on with a damaged journal
}

std::vector<RunFolder> LiveRuns::runs_in(const os::Path& folder, const os::Path& own_run) {
  std::vector<RunFolder> runs;
  std::error_code ignored;
  for (const os::Path& link : std::filesystem::directory_iterator(folder, ignored)) {
    const os::Path target = std::filesystem::read_symlink(link, ignored);
    if (target.empty() || !os::exists_after_refresh(target) ||
        !os::exists_after_refresh(RunFolder(target).writes())) {
      std::filesystem::remove(link, ignored);
    } else if (target != own_run) {
      runs.emplace_back(target);
    }
  }
  return runs;
}

void LiveRuns::require_no_other_writer(const WriteSet& writes, const Allowance& allowance) const {
  std::vector<std::pair<long, std::string>> refusals;
  long last_awaited = 0;
  std::set<os::Path> others;
  for (const os::Path& folder : folders_) {
    for (const RunFolder& run : runs_in(folder, allowance.own_run)) others.insert(run.path());
  }
  for (const os::Path& folder : others) {
    const RunFolder run(folder);
    const auto path = writes.overlap_with(WriteSet::read(run.writes()));
    if (!path) continue;
    const auto other = status_if_live(run);
    if (!other) remove(run);
    if (!other || has_this_process_as_task(*other) ||
        (allowance.has_begun && other->state != RunState::running))
      continue;
    const long job = other->job_id.empty() ? LONG_MAX : std::strtol(other->job_id.c_str(), nullptr, 10);
    if (is_awaited(*other, allowance.dependency)) last_awaited = std::max(last_awaited, job);
    refusals.emplace_back(job, refusal_for(run, *other, project_->path_of(*path)));
  }
  // The job that this one waits for was let in only because it follows those before it.
  for (const auto& [job, refusal] : refusals) {
    if (job > last_awaited) throw RunInUse(refusal);
  }
}

void LiveRuns::add(const RunFolder& run, const WriteSet& writes) const {
  writes.write(run.writes());
  for (const os::Path& folder : folders_) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    std::filesystem::create_directory_symlink(run.path(), folder / link_name_of(run), ignored);
  }
}

void LiveRuns::add_writes(const RunFolder& run, const WriteSet& more) const {
  if (more.empty()) return;
  const os::Fd held = lock();
  require_no_other_writer(more, {.own_run = run.path(), .has_begun = true});
  more.append_to(run.writes());
}

void LiveRuns::remove(const RunFolder& run) const {
  std::error_code ignored;
  for (const os::Path& folder : folders_) std::filesystem::remove(folder / link_name_of(run), ignored);
}

bool LiveRuns::has_other_than(const os::Path& own_run) const {
  return std::ranges::any_of(runs_in(folders_.front(), own_run), [&](const RunFolder& run) {
    const bool is_live = status_if_live(run).has_value();
    if (!is_live) remove(run);
    return is_live;
  });
}

}  // namespace weft::app
