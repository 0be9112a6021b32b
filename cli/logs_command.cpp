#include <algorithm>

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/cli/host_flags.hpp"
#include "weft/cli/run_lookup.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/model/input_error.hpp"
#include "weft/model/suggest.hpp"
#include "weft/output/output_log.hpp"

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
    if (other == name && !status.tasks[task].is_spent) own = task;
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
  const AttemptStatus& attempt = status.tasks[task].attempts[number - 1];
  const OutputSource source{attempt.log_task, attempt.log_attempt};
  const os::Path folder = run.output(attempt.epoch);
  const os::Path log = attempt.is_job ? output_log_path(folder, source)
                                      : output_log_path(folder, status.nodes[attempt.node].name);
  // A job that has not begun has none.
  if (attempt.is_job && !std::filesystem::exists(log)) return;
  read_output_log(log, source, attempt.log_start, attempt.log_end, print_result);
}

void print_turns(const RunFolder& run, const RunStatus& status, TaskId task) {
  const std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
  for (std::size_t number = 1; number <= attempts.size(); ++number) {
    if (attempts[number - 1].start >= status.tasks[task].start() &&
        (attempts[number - 1].outcome == Outcome::again || number == attempts.size()))
      print_attempt(run, status, task, number);
  }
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

  const RunFolder run = find_run(typed_run);
  const RunStatus status = journalled_status(run);
  for (const TaskId id : tasks_named(status, name)) {
    const TaskStatus& task = status.tasks[id];
    const std::size_t made = task.attempts.size();
    if (task.is_spent && made > 0 && task.attempts.back().log_end == task.attempts.back().log_start) continue;
    if (task.name != name) print_result(fmt::format("==> {} <==\n", task.name));
    if (made == 0) {
      say(fmt::format("{} has not run: it is {}", task.name, to_text(task.state)));
    } else if (std::cmp_greater(wanted, made)) {
      throw InputError(fmt::format("{} has had {}", task.name, counted(made, "attempt")));
    } else if (wanted == 0 && task.attempts.back().iteration > 1) {
      print_turns(run, status, id);
    } else {
      if (wanted == 0 && made > 1)
        say(fmt::format("this is attempt {}; --attempt shows an earlier one", made));
      print_attempt(run, status, id, wanted > 0 ? wanted : made);
    }
  }
  return kSuccess;
}

}  // namespace weft::cli
