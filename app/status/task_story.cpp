#include "app/status/task_story.hpp"

#include <set>

#include <fmt/ranges.h>

#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "app/status/task_logs.hpp"
#include "base/paths.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "runtime/capture/job_text.hpp"
#include "runtime/command/task_commands.hpp"
#include "runtime/disk/real_disk.hpp"
#include "runtime/results/selection.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

namespace {

TaskId task_named(const Workflow& workflow, const std::string& name, const os::Path& folder) {
  std::vector<TaskId> members;
  std::vector<std::string_view> known;
  for (const TaskId id : workflow.tasks.ids()) {
    const Task& task = workflow.tasks[id];
    if (task.is_expanded) continue;
    if (task.name == name && task.role != Role::subworkflow_end) return id;
    if (names_task(name, task.name) && task.name != name) members.push_back(id);
    known.emplace_back(task.name);
  }
  const std::string path = normal_path(folder, std::filesystem::absolute(name));
  for (const File& file : workflow.files) {
    if (members.empty() && file.writer && !file.is_superseded && is_within(path, file.path))
      return *file.writer;
  }
  if (members.size() == 1) return members.front();
  if (members.empty()) throw InputError(fmt::format("unknown task '{}'{}", name, suggestion(name, known)));
  throw InputError(fmt::format("'{}' names {}; name one, such as {}", name, counted(members.size(), "task"),
                               workflow.tasks[members.front()].name));
}

/// A captured job's step is that of many jobs, and only the log has its own command and folder.
void describe_captured_job(TaskStory& story) {
  const capture::CaptureLog log(story.run.captured());
  Task& task = story.workflow.tasks[story.in_workflow];
  for (const std::string& driver : log.drivers()) {
    const capture::CapturedJobs& jobs = *log.latest_of(driver);
    for (std::size_t place = 1; task.name.starts_with(driver + '/') && place < jobs.jobs().size(); ++place) {
      if (jobs.name_at(place) != task.name.substr(driver.size() + 1)) continue;
      story.workflow.steps[task.step].command = capture::command_of(log, jobs.group_at(place));
      task.dir = normal_path(story.workflow_folder(), jobs.group_at(place).submission().folder());
      if (task.dir == ".") task.dir.clear();
      if (const capture::Progress& job = jobs.jobs()[place].progress;
          job.state() == capture::CANCELLED && job.starts() == 0)
        story.why_never_started = capture::why_never_started(jobs, place, driver);
      return;
    }
  }
}

TaskStory story_in(const RunFolder& run, const std::string& name) {
  TaskStory story{run, status_with_waiting_jobs(run)};
  story.workflow = workflow_of(run, story.status);
  story.in_workflow = task_named(story.workflow, name, story.workflow_folder());
  if (story.workflow.rules_of(story.in_workflow).capture == Capture::job) describe_captured_job(story);
  const std::string& found = story.workflow.tasks[story.in_workflow].name;
  const std::vector<TaskId> ids = story.status.tasks.ids();
  const auto id = std::ranges::find(
      ids, found, [&](TaskId any) -> const std::string& { return story.status.tasks[any].name; });
  // A run that waits in the queue has no tasks yet.
  story.in_status = id == ids.end() ? story.status.add_task({.name = found}) : *id;
  return story;
}

/// Looks in other runs for a member of a sweep or sub-workflow that this one left out.
TaskStory story_in_any(const RunFolder& run, const std::string& name, Observer& observer) try {
  return story_in(run, name);
} catch (const InputError&) {
  for (const RunFolder& other : runs_with_more_tasks(run, journalled_status(run))) {
    try {
      TaskStory story = story_in(other, name);
      observer.on_notice(fmt::format("{} was left out; this is from the run in {}", story.task().name,
                                     other.display_name()));
      return story;
    } catch (const InputError&) {
      continue;
    }
  }
  throw;
}

std::string why_pending(const TaskStory& story) {
  if (!story.status.is_planned) return "the run has not begun";
  if (story.task().waits_for_its_job()) return "its own job waits in the queue";
  std::set<std::string_view> unfinished;
  for (const TaskStatus& other : story.status.tasks) {
    if (!has_ended(other.state)) unfinished.insert(other.name);
  }
  std::vector<std::string_view> awaited;
  for (const TaskId parent : story.workflow.graph.awaited_by(story.in_workflow)) {
    if (unfinished.contains(story.workflow.tasks[parent].name))
      awaited.emplace_back(story.workflow.tasks[parent].name);
  }
  constexpr std::size_t kMostNamed = 5;
  if (!awaited.empty())
    return fmt::format(
        "it waits for {}{}", fmt::join(std::span(awaited).first(std::min(awaited.size(), kMostNamed)), ", "),
        awaited.size() > kMostNamed ? fmt::format(" and {} more", awaited.size() - kMostNamed) : "");
  if (!story.task().attempts.empty()) return "it waits for its next attempt";
  const Rules& rules = story.workflow.rules_of(story.in_workflow);
  return fmt::format("it is ready, and waits for room on a node{}{}",
                     rules.most_at_once ? ", or within max_parallel" : "",
                     rules.resources.empty() ? "" : ", or for its resources");
}

}  // namespace

Variables TaskStory::variables() const {
  const TaskCommands commands = TaskCommands::of(workflow, in_workflow, workflow_folder());
  Variables all;
  for (const auto& variable : commands.variables) {
    const auto named =
        std::ranges::find(workflow.tasks[in_workflow].named_files, variable.first, &NamedFiles::variable);
    if (named == workflow.tasks[in_workflow].named_files.end()) {
      if (commands.own_variable(variable.first) == variable.second)
        all.emplace_back(variable.first, shell_quote(variable.second));
      continue;
    }
    std::vector<std::string> paths;
    for (const DeclaredInput& file : named->paths)
      paths.push_back(file.is_pattern ? file.path : shell_quote(file.path));
    all.emplace_back(variable.first,
                     fmt::format(fmt::runtime(named->is_array ? "({})" : "{}"), fmt::join(paths, " ")));
  }
  for (const std::string& name : commands.names(RealDisk(workflow_folder(), {})).variables) {
    if (commands.is_parameter(name) && !commands.own_variable(name))
      all.emplace_back(name, shell_quote(commands.variable(name).value_or("")));
  }
  return all;
}

std::vector<std::string> TaskStory::inputs() const {
  std::vector<std::string> paths;
  for (const FileId file : workflow.inputs_of(in_workflow)) paths.push_back(workflow.files[file].path);
  return paths;
}

std::string TaskStory::command() const {
  return TaskCommands::of(workflow, in_workflow, workflow_folder()).texts.at(1).script;
}

std::string TaskStory::reason() const {
  const TaskStatus& own = task();
  if (own.is_up_to_date()) return "it was up to date";
  if (!why_never_started.empty() && own.state != TaskState::cancelled) return why_never_started;
  if (own.blocked_by) return fmt::format("it needs {}, which failed", status.tasks[*own.blocked_by].name);
  if (own.state == TaskState::blocked) return "a task that it needs was cancelled";
  if (own.state == TaskState::pending) return why_pending(*this);
  if (own.is_left_out()) return own.rerun_reason;
  if (own.state == TaskState::skipped)
    return own.attempts.empty() ? "its branch was not taken" : own.attempts.back().cause;
  if (own.attempts.empty()) return "it was cancelled before it began";
  return own.rerun_reason.empty() ? "it had no result that this run could use" : own.rerun_reason;
}

TaskStory find_task_story(const RunFolder& run, const std::string& name, Observer& observer) {
  TaskStory story = story_in_any(run, name, observer);
  const RunFolder with_attempts = run_with_log(story.run, story.status, story.task().name, observer);
  return with_attempts.path() == story.run.path() ? std::move(story)
                                                  : story_in(with_attempts, story.task().name);
}

}  // namespace weft::app
