#include "app/status/task_logs.hpp"

#include <algorithm>
#include <map>
#include <thread>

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
  const os::Path log = attempt.is_job ? output_log_path(folder, source)
                                      : output_log_path(folder, status.nodes[attempt.node].name);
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
  if (made == 0) {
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

}  // namespace

RunFolder run_with_log(const RunFolder& run, const RunStatus& status, const std::string& name,
                       Observer& observer) {
  const auto has_run = [&](const RunStatus& any) {
    return std::ranges::any_of(any.tasks.with_placeholders(), [&](const TaskStatus& task) {
      return task.name == name && task.attempt_count() > 0;
    });
  };
  const auto is_up_to_date = [&](const TaskStatus& task) {
    return task.name == name && task.is_up_to_date();
  };
  if (has_run(status) || std::ranges::none_of(status.tasks.with_placeholders(), is_up_to_date)) return run;
  for (const RunFolder& earlier : run_index::all_started_here()) {
    if (journal::workflow_file_in(earlier.journal()) != status.workflow_file ||
        !has_run(journalled_status(earlier)))
      continue;
    observer.on_notice(
        fmt::format("{} was up to date; this is from the run in {}", name, earlier.display_name()));
    return earlier;
  }
  return run;
}

void read_task_logs(const RunFolder& named, const LogQuery& query, const LogReceiver& receiver,
                    Observer& observer) {
  RunStatus status = journalled_status(named);
  const RunFolder run = run_with_log(named, status, query.task, observer);
  if (run.path() != named.path()) status = journalled_status(run);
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
    if (status.tasks.is_placeholder(id) && made > 0 &&
        task.last_attempt()->log_end == task.last_attempt()->log_start)
      continue;
    receiver.on_task(task.name);
    read_task(run, status, id, query.attempt, receiver, observer);
  }
}

void follow_task_logs(const RunFolder& run, const std::string& name, const LogReceiver& receiver) {
  std::map<std::pair<std::string, std::size_t>, std::uint64_t> offsets;
  std::string last_heard;
  const auto read_news = [&](const RunStatus& status) {
    bool has_open_task = status.tasks.empty();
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
