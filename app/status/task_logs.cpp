#include "app/status/task_logs.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "base/suggest.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/output/output_log.hpp"
#include "runtime/results/selection.hpp"
#include "runtime/store/run_index.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// Gives the task of that name, or else the members of the sweep or sub-workflow.
std::vector<TaskId> tasks_named(const RunStatus& status, const std::string& name) {
  if (status.tasks.empty()) throw InputError("the run has started no task");
  std::vector<TaskId> members;
  std::vector<std::string_view> names;
  std::optional<TaskId> own;
  bool has_parts = false;
  for (const TaskId task : status.tasks.with_placeholders().ids()) {
    const std::string& other = status.tasks[task].name;
    if (other == name && !status.tasks.is_placeholder(task)) own = task;
    has_parts |= other.starts_with(name + '/');
    if (names_task(name, other)) members.push_back(task);
    names.push_back(other);
  }
  if (own && !has_parts) return {*own};
  if (members.empty()) throw InputError(fmt::format("unknown task '{}'{}", name, suggestion(name, names)));
  return members;
}

/// Reads from the offset `start`, and gives the offset at which to go on.
std::uint64_t read_from(const RunFolder& run, const RunStatus& status, const AttemptStatus& attempt,
                        std::uint64_t start, const std::function<void(std::string_view)>& on_output) {
  const OutputSource source{attempt.log_task, attempt.log_attempt};
  const os::Path folder = run.output(attempt.epoch);
  const os::Path log = output_log_path(
      folder, attempt.is_job ? task_log_name(source)
                             : agent_log_name(status.nodes[attempt.node].name, attempt.job_id));
  // A job that has not begun has no log.
  if (attempt.is_job && !os::exists_after_refresh(log)) return start;
  return read_output_log(log, source, start, attempt.log_end, on_output);
}

void read_attempt(const RunFolder& run, const RunStatus& status, TaskId task, std::size_t number,
                  const LogReceiver& receiver) {
  const AttemptStatus& attempt = status.tasks[task].attempt(number - 1);
  read_from(run, status, attempt, attempt.log_start, receiver.on_output);
}

void read_iterations(const RunFolder& run, const RunStatus& status, TaskId id, const LogReceiver& receiver) {
  const TaskStatus& task = status.tasks[id];
  for (std::size_t number = 1; number <= task.attempt_count(); ++number) {
    const AttemptStatus& attempt = task.attempt(number - 1);
    if (attempt.start >= task.start() &&
        (attempt.outcome == Outcome::again || number == task.attempt_count()))
      read_attempt(run, status, id, number, receiver);
  }
}

void read_task(const RunFolder& run, const RunStatus& status, TaskId id, std::optional<std::size_t> wanted,
               const LogReceiver& receiver, Observer& observer) {
  const TaskStatus& task = status.tasks[id];
  const std::size_t made = task.attempt_count();
  if (was_left_out(task)) {
    observer.on_notice(fmt::format("{} has not run: {}", task.name, kLeftOut));
  } else if (made == 0) {
    observer.on_notice(fmt::format("{} has not run: it is {}", task.name,
                                   task.is_up_to_date() ? "up to date" : to_text(task.state)));
  } else if (wanted > made) {
    throw InputError(fmt::format("{} has had {}", task.name, counted(made, "attempt")));
  } else if (!wanted && task.last_attempt()->iteration > 1) {
    read_iterations(run, status, id, receiver);
  } else {
    if (!wanted && made > 1)
      observer.on_notice(fmt::format("this is attempt {}; --attempt shows an earlier one", made));
    read_attempt(run, status, id, wanted.value_or(made), receiver);
  }
}

/// The other runs of a workflow, newest first. Each is read once, when it is first needed.
class OtherRuns {
 public:
  struct Run {
    RunFolder folder;
    RunStatus status;
    /// The tasks that have had an attempt in it.
    std::map<std::string, TaskId> attempted;
  };

  OtherRuns(const RunFolder& run, const RunStatus& status)
      : workflow_file_(status.workflow_file), seen_{run.path()} {}

  /// Gives null past the oldest.
  const Run* at(std::size_t index) {
    if (!std::exchange(is_listed_, true))
      std::ranges::copy(run_index::all_started_here(), std::back_inserter(unread_));
    for (; index >= runs_.size() && !unread_.empty(); unread_.pop_front()) {
      const RunFolder& folder = unread_.front();
      if (!seen_.insert(folder.path()).second ||
          journal::workflow_file_in(folder.journal()) != workflow_file_)
        continue;
      Run& run = runs_.emplace_back(Run{folder, journalled_status(folder), {}});
      for (const TaskId id : run.status.tasks.ids()) {
        if (run.status.tasks[id].attempt_count() > 0) run.attempted.emplace(run.status.tasks[id].name, id);
      }
    }
    return index < runs_.size() ? &runs_[index] : nullptr;
  }

  /// Gives the newest run in which a task ran that was up to date or left out, or else null.
  const Run* last_to_run(const TaskStatus& task, Observer& observer) {
    if (task.attempt_count() > 0 || (!task.is_up_to_date() && !was_left_out(task))) return nullptr;
    for (std::size_t index = 0; at(index) != nullptr; ++index) {
      const Run& run = runs_[index];
      if (!run.attempted.contains(task.name)) continue;
      observer.on_notice(fmt::format("{} was {}; this is from the run in {}", task.name,
                                     task.is_up_to_date() ? "up to date" : "left out",
                                     run.folder.display_name()));
      return &run;
    }
    return nullptr;
  }

 private:
  std::string workflow_file_;
  std::set<os::Path> seen_;
  bool is_listed_ = false;
  std::deque<RunFolder> unread_;
  std::deque<Run> runs_;
};

/// Whether the run has a task by this name that it did not leave out.
bool includes(const RunStatus& status, const std::string& name) {
  return std::ranges::any_of(status.tasks.with_placeholders(), [&](const TaskStatus& task) {
    return names_task(name, task.name) && !was_left_out(task);
  });
}

/// Whether a sweep or sub-workflow that is still to be read may add a task of this name.
bool may_yet_add(const RunStatus& status, const std::string& name) {
  return !has_ended(status.state) && !includes(status, name) &&
         std::ranges::any_of(status.tasks, [&](const TaskStatus& task) {
           return !has_ended(task.state) && names_task(task.name, name);
         });
}

RunFolder run_that_includes(const RunFolder& run, const RunStatus& status, const std::string& name,
                            Observer& observer) {
  if (includes(status, name)) return run;
  for (const RunFolder& other : runs_with_more_tasks(run, status)) {
    if (!includes(journalled_status(other), name)) continue;
    observer.on_notice(
        fmt::format("{} was left out; this is from the run in {}", name, other.display_name()));
    return other;
  }
  return run;
}

}  // namespace

bool was_left_out(const TaskStatus& task) { return task.is_left_out() && task.attempt_count() == 0; }

std::vector<RunFolder> runs_with_more_tasks(const RunFolder& run, const RunStatus& status) {
  std::vector<RunFolder> found;
  OtherRuns others(run, status);
  for (const RunStatus* last = &status;
       last->tasks.empty() || std::ranges::any_of(last->tasks, was_left_out);) {
    const OtherRuns::Run* const next = status.tasks.empty() ? nullptr : others.at(found.size());
    if (next == nullptr) break;
    found.push_back(next->folder);
    last = &next->status;
  }
  return found;
}

RunFolder run_with_log(const RunFolder& run, const RunStatus& status, const std::string& name,
                       Observer& observer) {
  OtherRuns others(run, status);
  for (const TaskStatus& task : status.tasks) {
    if (task.name != name) continue;
    if (const OtherRuns::Run* const other = others.last_to_run(task, observer)) return other->folder;
  }
  return run;
}

void read_task_logs(const RunFolder& named, const LogQuery& query, const LogReceiver& receiver,
                    Observer& observer) {
  RunStatus status = journalled_status(named);
  const RunFolder run = query.only_failed ? named : run_that_includes(named, status, query.task, observer);
  if (run.path() != named.path()) status = journalled_status(run);
  OtherRuns others(run, status);
  std::vector<TaskId> tasks = tasks_named(status, query.task);
  if (query.only_failed) {
    std::erase_if(tasks, [&](TaskId id) {
      return status.tasks[id].state != TaskState::failed || status.tasks[id].attempts.empty();
    });
    if (tasks.empty()) observer.on_notice("no task has failed");
  }
  for (const TaskId id : tasks) {
    const TaskStatus& task = status.tasks[id];
    const std::size_t made = task.attempt_count();
    if (status.tasks.is_placeholder(id) &&
        (made == 0 || task.last_attempt()->log_end == task.last_attempt()->log_start))
      continue;
    receiver.on_task(task.name);
    if (const OtherRuns::Run* const other = others.last_to_run(task, observer)) {
      read_task(other->folder, other->status, other->attempted.at(task.name), query.attempt, receiver,
                observer);
    } else {
      read_task(run, status, id, query.attempt, receiver, observer);
    }
  }
}

void follow_task_logs(const RunFolder& run, const std::string& name, const LogReceiver& receiver) {
  std::map<std::pair<std::string, std::size_t>, std::uint64_t> offsets;
  std::string last_heard;
  const auto read_news = [&](const RunStatus& status) {
    bool has_open_task = status.tasks.empty() || may_yet_add(status, name);
    for (const TaskId id : has_open_task ? std::vector<TaskId>() : tasks_named(status, name)) {
      const TaskStatus& task = status.tasks[id];
      has_open_task |= !has_ended(task.state);
      const auto on_output = [&](std::string_view bytes) {
        if (std::exchange(last_heard, task.name) != task.name) receiver.on_task(task.name);
        receiver.on_output(bytes);
      };
      for (std::size_t index = 0; index < task.attempts.size(); ++index) {
        const AttemptStatus& attempt = task.attempts[index];
        std::uint64_t& offset = offsets[{task.name, index}];
        if (!attempt.log_end || offset < *attempt.log_end)
          offset = read_from(run, status, attempt, std::max(offset, attempt.log_start), on_output);
      }
    }
    return has_open_task;
  };
  if (const RunStatus last = watch_run(run, read_news); has_ended(last.state)) read_news(last);
}

}  // namespace weft::app
