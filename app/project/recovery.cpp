#include "app/project/recovery.hpp"

#include <map>
#include <set>

#include "app/project/live_runs.hpp"
#include "app/run/earlier_jobs.hpp"
#include "base/os/process_tree.hpp"
#include "report/text/table.hpp"
#include "runtime/files/output_backup.hpp"
#include "runtime/record/lost_attempts.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {

namespace {

/// The keys are the record's names for the run folders. A lock is null where none is needed.
using DeadRuns = std::map<std::string, std::unique_ptr<RunLock>>;

void tell_of_wait(const RunFolder& run, Observer& observer) {
  observer.on_notice("waiting until the tasks of the run in " + run.display_name() + " must be gone");
}

/// Taking a run's lock waits until its agents must have stopped.
DeadRuns take_over_dead_runs(Project& project, const LockedRun* own, Seconds node_timeout,
                             Observer& observer) {
  std::set<std::string> names;
  for (const auto& [name, attempt] : project.record().open_attempts()) names.insert(attempt.header.run());
  DeadRuns dead;
  for (const std::string& name : names) try {
      const RunFolder run(project.folder() / name);
      const bool is_own = own != nullptr && run.path() == own->folder().path();
      if (is_own ? own->takes_agents_over() : LiveRuns::status_if_live(run).has_value()) continue;
      dead[name] = is_own || !run.holds_run()
                       ? nullptr
                       : std::make_unique<RunLock>(run.locks(), RunLock::Settings{node_timeout},
                                                   [&] { tell_of_wait(run, observer); });
    } catch (const RunInUse&) {
      continue;  // the holder of the lock undoes its attempts
    }
  return dead;
}

/// Gives the time by which the run's tasks must have stopped, in nanoseconds after 1970. It goes by the last
/// files that the coordinator and the agents wrote.
std::int64_t time_of_death(const RunFolder& run, Seconds node_timeout, Seconds patience) {
  const RealDisk disk(run.path());
  std::vector<FoundFile> files = walk(disk, run.locks(), FolderLinks::stop_at);
  // The newest lock file is this process's own.
  const auto own =
      std::ranges::max_element(files, {}, [](const FoundFile& file) { return file.info.modified; });
  if (own == files.end()) return INT64_MAX;
  files.erase(own);
  std::ranges::move(walk(disk, run.logs(), FolderLinks::stop_at), std::back_inserter(files));
  std::int64_t last = 0;
  for (const FoundFile& file : files) last = std::max(last, file.info.modified);
  const bool has_remote_agents = disk.stat(run.tools() / "nodes").has_value();
  return last + std::chrono::duration_cast<std::chrono::nanoseconds>(
                    has_remote_agents ? node_timeout + patience : wire::Timing{node_timeout}.beat())
                    .count();
}

void undo_attempts_of(const DeadRuns& dead, const LockedRun* own, Project& project, Seconds node_timeout,
                      Observer& observer) {
  std::vector<std::string> attempts;
  std::set<std::string> with_processes;
  // The runs of this project, each with the longest patience of its open attempts.
  std::map<std::string, Seconds> own_runs;
  const std::uint64_t inode = project.record_folder().inode();
  for (const auto& [name, attempt] : project.record().open_attempts()) {
    if (!dead.contains(attempt.header.run())) continue;
    attempts.push_back(name);
    // In a copy of the project, the processes and jobs are the original's.
    if (attempt.header.inode() != inode) continue;
    with_processes.insert(name);
    Seconds& patience = own_runs[attempt.header.run()];
    patience = later(patience, Seconds(attempt.began.patience_seconds()));
  }
  // The time of death is unknown for a run whose tasks may have gone on until now.
  std::map<std::string, std::int64_t> deaths;
  const bool has_orphans = !os::processes_with_variable(kAttemptVariable, with_processes).empty();
  for (const auto& [name, patience] : own_runs) {
    const RunFolder run(project.folder() / name);
    const bool has_jobs = os::exists_after_refresh(run.jobs());
    if (has_jobs && slurm::is_configured()) end_earlier_jobs(run, journal::read(run.journal()));
    if (!has_jobs && !has_orphans) deaths[name] = time_of_death(run, node_timeout, patience);
    const RunLock* const lock =
        own != nullptr && run.path() == own->folder().path() ? &own->lock() : dead.at(name).get();
    if (lock != nullptr) lock->wait_out(patience, [&] { tell_of_wait(run, observer); });
  }
  os::kill_processes_with_variable(kAttemptVariable, with_processes);
  for (const std::string& name : attempts) {
    const Record::OpenAttempt attempt = project.record().open_attempts().at(name);
    const std::int64_t death = deaths.try_emplace(attempt.header.run(), INT64_MAX).first->second;
    for (const std::string& note : undo_lost_attempt(project.workspace(), name, death))
      observer.on_notice(attempt.began.plan().task() + " was cut short: " + report::printable(note));
  }
  project.save_record();
}

}  // namespace

void read_and_recover(Project& project, const LockedRun* own, Seconds node_timeout, Observer& observer) {
  const auto is_alone = [&] {
    return !LiveRuns(project).has_other_than(own == nullptr ? os::Path() : own->folder().path());
  };
  // If this process is not alone, another run may add to the record's files after they are read.
  const bool was_alone = is_alone();
  project.read_record();
  if (const DeadRuns dead = take_over_dead_runs(project, own, node_timeout, observer); !dead.empty()) {
    // Another process may have undone them meanwhile.
    project.read_record();
    undo_attempts_of(dead, own, project, node_timeout, observer);
    project.read_record();
  }
  if (!was_alone || !project.record().open_attempts().empty() || !is_alone()) return;
  for (const std::string& note : keep_forgotten_asides(project.workspace()))
    observer.on_notice(report::printable(note));
  if (project.record().is_worth_compacting())
    project.record_folder().compact(project.record(), project.folder());
}

}  // namespace weft::app
