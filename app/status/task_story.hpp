#pragma once

#include "app/observer.hpp"
#include "runtime/store/run_folder.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// All that a run knows of one task.
struct TaskStory {
  RunFolder run;
  RunStatus status;
  /// This is the workflow as the run read it.
  Workflow workflow;
  TaskId in_status{};
  TaskId in_workflow{};
  /// This is empty unless the task is a captured job that has ended without a start.
  std::string why_never_started;

  const TaskStatus& task() const { return status.tasks[in_status]; }
  os::Path workflow_folder() const { return os::Path(status.workflow_file).parent_path(); }
  /// Gives its own variables and the parameters that it uses, with values as bash would take them.
  Variables variables() const;
  std::vector<std::string> inputs() const;
  std::string command() const;
  /// Says why it has run, or why it has not.
  std::string reason() const;
};

/// Finds a task by its name or by one of its outputs. If it was up to date, this gives the run that last ran
/// it. Throws an InputError unless the name means one task.
TaskStory find_task_story(const RunFolder& run, const std::string& name, Observer& observer);

}  // namespace weft::app
