#include "app/status/run_results.hpp"

#include <ranges>
#include <set>

#include <fcntl.h>

#include "app/learning/input_sizes.hpp"
#include "app/status/run_lookup.hpp"
#include "base/os/matches.hpp"
#include "client/recipes/study_file.hpp"
#include "runtime/capture/job_tasks.hpp"
#include "runtime/growth/regrowth.hpp"
#include "runtime/store/saved_settings.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {
namespace {

class ResultList {
 public:
  explicit ResultList(os::Path folder) : folder_(std::move(folder)) {}

  /// Links inside a folder stay behind, as they lead to inputs or to what only the cluster has.
  void add(const os::Path& path) {
    namespace fs = std::filesystem;
    if (!client::stays_inside(name_of(path)) || !os::exists_after_refresh(path)) return;
    add_one(path);
    // A later task may be deleting it.
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(path, gone); entry != end(entry); entry.increment(gone)) {
      if (!entry->is_symlink(gone)) add_one(entry->path());
    }
  }

  void add_matches(const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
      // A name with brackets does not match itself.
      add(folder_ / pattern);
      for (const os::Path& match : os::matches_in(folder_, pattern)) add(match);
    }
  }

  std::vector<client::FileStamp> take() { return std::move(stamps_); }

 private:
  os::Path name_of(const os::Path& path) const { return path.lexically_normal().lexically_relative(folder_); }

  void add_one(const os::Path& path) try {
    const bool is_empty_folder = std::filesystem::is_directory(path) && std::filesystem::is_empty(path);
    if ((!std::filesystem::is_regular_file(path) && !is_empty_folder) || !seen_.insert(name_of(path)).second)
      return;
    // NFS tells a file's true size once it has been opened.
    const os::Fd opened(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    stamps_.push_back(client::FileStamp::of(path, name_of(path)));
  } catch (const std::system_error& failure) {
    if (failure.code() != std::errc::no_such_file_or_directory) throw;
  }

  os::Path folder_;
  std::set<os::Path> seen_;
  std::vector<client::FileStamp> stamps_;
};

void add_declared(const RunFolder& run, const RunStatus& status, ResultList& results) {
  if (status.count(TaskState::succeeded) == 0) return;
  std::set<std::string_view> succeeded;
  for (const TaskStatus& task : status.tasks) {
    if (task.state == TaskState::succeeded) succeeded.insert(task.name);
  }
  const Workflow workflow = workflow_of(run, status);
  for (const File& file : workflow.files) {
    if (file.writer && !file.is_pattern && !file.is_superseded && !is_node_local(file.path) &&
        succeeded.contains(workflow.tasks[*file.writer].name))
      results.add(os::Path(status.workflow_file).parent_path() / file.path);
  }
}

}  // namespace

Workflow workflow_of(const RunFolder& run, const RunStatus& status) {
  const os::Path folder = os::Path(status.workflow_file).parent_path();
  Workflow workflow = parse_workflow(os::read_file(run.workflow()), run.workflow(), folder,
                                     environment_variable, load_settings(run));
  if (!workflow.is_trace) measure_inputs(workflow, folder);
  regrow(workflow, status);
  if (workflow.has_driver()) {
    std::set<std::string_view> shown;
    for (const TaskStatus& task : status.tasks.with_placeholders()) shown.insert(task.name);
    capture::restore_jobs(
        capture::CaptureLog(run.captured()), workflow, [](Workflow&) {},
        [&](TaskId driver, const capture::CapturedJobs&) {
          return shown.contains(workflow.tasks[driver].name + "/script");
        });
  }
  return workflow;
}

void refresh_outputs(const RunFolder& run, const RunStatus& status) try {
  // Each takes a few calls to the file server.
  constexpr std::size_t kMostRefreshed = 1000;
  const os::Path folder = os::Path(status.workflow_file).parent_path();
  if (os::caching_file_system(folder).empty()) return;
  const Workflow workflow = workflow_of(run, status);
  std::size_t refreshed = 0;
  for (const File& file : std::views::reverse(workflow.files)) {
    if (!file.writer || is_node_local(file.path)) continue;
    os::exists_after_refresh(folder / file.path);
    if (++refreshed == kMostRefreshed) return;
  }
} catch (const std::exception&) {
  return;  // the cache then runs out by itself
}

client::Tally tally_of(const RunStatus& status) {
  constexpr std::size_t kMostFailures = 20;
  client::Tally tally{status.job_id,
                      status.task_count(),
                      status.count(TaskState::succeeded),
                      status.count(TaskState::failed),
                      {},
                      status.reason,
                      status.elapsed,
                      status.forecast ? status.forecast : status.predicted_makespan};
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    if (task.state == TaskState::failed && !task.attempts.empty() && tally.failures.size() < kMostFailures)
      tally.failures.push_back({task.name, task.attempts.back().cause, task.attempts.back().output_tail,
                                task.attempts.back().outcome == Outcome::timeout});
  }
  return tally;
}

client::Snapshot snapshot_of(const client::Follow& question) {
  const RunFolder run(question.run);
  if (!run.holds_run()) return {};
  // The size is read before the status, so that what is added meanwhile counts as new next time.
  const std::uint64_t journal_size = std::filesystem::file_size(run.journal());
  const RunStatus status = current_status(run);
  ResultList results(os::Path(status.workflow_file).parent_path());
  if (journal_size != question.known_journal_size || has_ended(status.state)) {
    add_declared(run, status, results);
    if (status.state == RunState::succeeded) results.add_matches(question.once_succeeded);
  }
  results.add_matches(question.at_once);
  return {true, status.state, tally_of(status), journal_size, results.take()};
}

Scaling scaling_in(const RunFolder& run) {
  const RunStatus status = current_status(run);
  return scaling_of(client::read_study(os::Path(status.workflow_file).parent_path()), status);
}

Variables parameters_of(const RunFolder& run) { return load_settings(run).parameters; }

}  // namespace weft::app
