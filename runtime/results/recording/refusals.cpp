#include "runtime/results/recording/refusals.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/paths.hpp"
#include "runtime/command/task_commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

namespace {

bool is_users_own(const TaskResults& results, const std::string& path) {
  const auto owner = results.record().owner_of(path);
  if (owner &&
      (owner->file->origin() == files::FileState::TASK || owner->file->origin() == files::FileState::MIXED))
    return false;
  const auto info = results.disk().stat(path);
  const auto is_writing_it = [&](const auto& attempt) {
    return std::ranges::any_of(
        attempt.second.began.plan().outputs(),
        [&](const files::OutputPlan::Output& output) { return output.path() == path; });
  };
  return info && info->is_file() && info->size > 0 &&
         std::ranges::none_of(results.record().open_attempts(), is_writing_it);
}

std::string refusal_for_place(const Workspace& workspace, const File& output,
                              const std::vector<std::string>& protected_paths) {
  if (output.path == "." || is_within(workspace.folder, output.path))
    return fmt::format(
        "its output '{}' holds the workflow itself; name the files that it writes, or a folder for them",
        output.path);
  for (const std::string& path : protected_paths) {
    if (is_within(path, output.path) || is_within(output.path, path))
      return fmt::format("its output '{}' {} '{}', which weft needs; name another place for one of them",
                         output.path, is_within(path, output.path) ? "is or holds" : "lies in", path);
  }
  return {};
}

/// Whether the task has no condition and is not a failure handler.
bool is_unconditional(const Workflow& workflow, TaskId task) {
  const auto is_for_failure = [&](const Edge& edge) {
    return workflow.graph.edge_kinds(edge).has_any(EdgeKind::failure);
  };
  return workflow.rules_of(task).condition.empty() &&
         std::ranges::none_of(workflow.graph.parents(task), is_for_failure);
}

}  // namespace

std::string refusal_for_outputs(TaskResults& results, TaskId task,
                                const std::vector<std::string>& protected_paths) {
  const Workflow& workflow = results.workflow();
  std::optional<CommandNames> names;
  for (const FileId id : workflow.tasks[task].outputs) {
    const File& output = workflow.files[id];
    if (is_node_local(output.path) || output.is_pattern) continue;
    if (std::string refusal = refusal_for_place(results.workspace(), output, protected_paths);
        !refusal.empty())
      return refusal;
    if (output.is_updated || workflow.tasks[task].role != Role::work || !is_users_own(results, output.path))
      continue;
    if (!names) names = TaskCommands::of(workflow, task, results.workspace().folder).names(results.disk());
    const auto named = std::ranges::find(names->paths, output.path, &NamedPath::path);
    if (named != names->paths.end() && named->use == NamedPath::Use::appended)
      return fmt::format(
          "it appends to its output '{}', which is your own file: weft has no record of making it. To add to "
          "the file, name it under 'updates' instead of 'outputs'; to make it afresh, move it away",
          output.path);
  }
  return {};
}

void require_safe_to_run(const Resumption& start, bool runs_all,
                         const std::vector<std::string>& protected_paths) {
  const Workflow& workflow = *start.workflow();
  const TaskEnds none(workflow.tasks.size());
  StaleFiles stale(start.results(), runs_all ? none : start.decisions().ends);
  Mistakes mistakes;
  std::optional<StepId> refused;
  for (const TaskId task : workflow.tasks.ids()) {
    const bool is_up_to_date = !runs_all && start.decisions().is_up_to_date(task);
    if (workflow.tasks[task].step == refused) continue;
    std::string refusal = is_up_to_date ? "" : refusal_for_outputs(start.results(), task, protected_paths);
    // A result that was made from a file that is now stale is stale too.
    const bool reads = is_up_to_date ? start.decisions().ends[task].has_succeeded() &&
                                           !start.decisions().in_ended_iterations.contains(task)
                                     : is_unconditional(workflow, task);
    const auto paths = refusal.empty() && reads ? stale.read_by(task) : std::vector<std::string>();
    if (!paths.empty()) refusal = stale_input_message(workflow, paths);
    if (refusal.empty()) continue;
    // Only the first refusal of each step is reported.
    refused = workflow.tasks[task].step;
    const std::string what = fmt::format("task '{}' cannot run: {}", workflow.tasks[task].name, refusal);
    mistakes.add(workflow.step_of(task).name.find('/') == std::string::npos
                     ? FileError(workflow.source, workflow.step_of(task).line, what)
                     : FileError(workflow.source + ": " + what));
  }
  mistakes.throw_if_any();
}

}  // namespace weft
