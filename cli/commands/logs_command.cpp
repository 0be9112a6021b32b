#include <algorithm>

#include <fmt/core.h>

#include "app/status/run_lookup.hpp"
#include "base/suggest.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/flags/host_flags.hpp"
#include "runtime/journal/journal_file.hpp"
#include "runtime/output/output_log.hpp"
#include "runtime/store/run_index.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

/// The task of that name, else the members of the sweep or sub-workflow.
std::vector<TaskId> tasks_named(const RunStatus& status, const std::string& name) {
  if (status.tasks.empty()) throw InputError("the run has started no task");
  std::vector<TaskId> members;
  std::vector<std::string_view> names;
  std::optional<TaskId> own;
  bool has_parts = false;
  for (const TaskId task : status.tasks.ids()) {
    const std::string& other = status.tasks[task].name;
    if (other == name && !status.tasks[task].is_expanded) own = task;
    has_parts |= other.starts_with(name + '/');
    if (other == name || other.starts_with(name + '.') || other.starts_with(name + '/'))
      members.push_back(task);
    names.push_back(other);
  }
  if (own && !has_parts) return {*own};
  if (members.empty()) throw InputError(fmt::format("unknown task '{}'{}", name, suggestion(name, names)));
  return members;
}

void print_attempt(const RunFolder& run, const RunStatus& status, TaskId task, std::size_t number) {
  const AttemptStatus& attempt = status.tasks[task].attempt(number - 1);
  const OutputSource source{attempt.log_task, attempt.log_attempt};
  const os::Path folder = run.output(attempt.epoch);
  const os::Path log = attempt.is_job ? output_log_path(folder, source)
                                      : output_log_path(folder, status.nodes[attempt.node].name);
  // A job that has not begun has none.
  if (attempt.is_job && !std::filesystem::exists(log)) return;
  read_output_log(log, source, attempt.log_start, attempt.log_end, print_result);
}

void print_iterations(const RunFolder& run, const RunStatus& status, TaskId id) {
  const TaskStatus& task = status.tasks[id];
  for (std::size_t number = 1; number <= task.attempt_count(); ++number) {
    const AttemptStatus& attempt = task.attempt(number - 1);
    if (attempt.start >= task.start() &&
        (attempt.outcome == Outcome::again || number == task.attempt_count()))
      print_attempt(run, status, id, number);
  }
}

/// `wanted` is zero for the last attempt.
void print_task(const RunFolder& run, const RunStatus& status, TaskId id, int wanted) {
  const TaskStatus& task = status.tasks[id];
  const std::size_t made = task.attempt_count();
  if (made == 0) {
    say(fmt::format("{} has not run: it is {}", task.name,
                    task.is_up_to_date() ? "up to date" : to_text(task.state)));
  } else if (std::cmp_greater(wanted, made)) {
    throw InputError(fmt::format("{} has had {}", task.name, counted(made, "attempt")));
  } else if (wanted == 0 && task.last_attempt()->iteration > 1) {
    print_iterations(run, status, id);
  } else {
    if (wanted == 0 && made > 1) say(fmt::format("this is attempt {}; --attempt shows an earlier one", made));
    print_attempt(run, status, id, wanted > 0 ? wanted : made);
  }
}

/// The newest run of the same workflow in which the task ran, if it did not have to in this one.
RunFolder run_with_log(const RunFolder& run, const RunStatus& status, const std::string& name) {
  const auto has_run = [&](const RunStatus& any) {
    return std::ranges::any_of(
        any.tasks, [&](const TaskStatus& task) { return task.name == name && task.attempt_count() > 0; });
  };
  const auto is_up_to_date = [&](const TaskStatus& task) {
    return task.name == name && task.is_up_to_date();
  };
  if (has_run(status) || std::ranges::none_of(status.tasks, is_up_to_date)) return run;
  for (const RunFolder& earlier : run_index::all_started_here()) {
    if (journal::workflow_file_in(earlier.journal()) != status.workflow_file ||
        !has_run(journalled_status(earlier)))
      continue;
    say(fmt::format("{} was up to date; this is from the run in {}", name, earlier.display_name()));
    return earlier;
  }
  return run;
}

}  // namespace

int logs_command(Flags& flags) {
  std::string typed_run;
  std::string name;
  int wanted = 0;
  flags.option("RUN", "", typed_run, kRunHelp);
  flags.option("TASK", "", name, "A task, or a sweep for all its members");
  flags.count("--attempt", std::numeric_limits<int>::max(), wanted, "Print this attempt instead of the last");
  HostFlags remote;
  remote.declare(flags);
  flags.parse();
  if (name.empty()) name.swap(typed_run);
  if (name.empty()) throw InputError("name a task: weft logs [RUN] TASK");
  if (const auto there = remote.find(typed_run))
    return there->ask(
        wanted > 0 ? os::Arguments{"logs", fmt::format("--attempt={}", wanted)} : os::Arguments{"logs"},
        {name});

  const RunFolder named = find_run(typed_run);
  RunStatus status = journalled_status(named);
  const RunFolder run = run_with_log(named, status, name);
  if (run.path() != named.path()) status = journalled_status(run);
  for (const TaskId id : tasks_named(status, name)) {
    const TaskStatus& task = status.tasks[id];
    const std::size_t made = task.attempt_count();
    if (task.is_expanded && made > 0 && task.last_attempt()->log_end == task.last_attempt()->log_start)
      continue;
    if (task.name != name) print_result(fmt::format("==> {} <==\n", task.name));
    print_task(run, status, id, wanted);
  }
  return kSuccess;
}

}  // namespace weft::cli
