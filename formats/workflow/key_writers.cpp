#include "formats/workflow/key_writers.hpp"

#include "formats/workflow/variables.hpp"

namespace weft::formats {

/// A trace names at most a program. Where it names none, the task's name is used.
Written write_run(const Workflow& workflow, TaskId task) {
  const Step& step = workflow.step_of(task);
  const auto& command = std::get<std::string>(step.command);
  if (!workflow.is_trace) return step.batch ? "" : command;
  return std::vector{command.empty() ? workflow.tasks[task].name : command};
}

Written write_script(const Workflow& workflow, TaskId task) {
  const std::vector<FileId>& inputs = workflow.tasks[task].inputs;
  return workflow.step_of(task).batch ? with_plain_dollars(workflow.files[inputs.front()].path) : "";
}

Written write_dir(const Workflow& workflow, TaskId task) {
  return with_plain_dollars(workflow.tasks[task].dir);
}

/// An edge that carries a file is left out, because the input implies it.
Written write_after(const Workflow& workflow, TaskId task) {
  std::vector<std::string> parents;
  for (const Edge& edge : workflow.graph.parents(task)) {
    if (edge.all.files == 0) parents.push_back(workflow.tasks[edge.parent].name);
  }
  return parents;
}

Written write_inputs(const Workflow& workflow, TaskId task) {
  std::vector<std::string> paths;
  // A DAGMan node's only input is its own file.
  if (!workflow.is_trace) return paths;
  for (const FileId file : workflow.inputs_of(task)) paths.push_back(workflow.files[file].path);
  return paths;
}

Written write_outputs(const Workflow& workflow, TaskId task) {
  Variables sizes;
  for (const FileId file : workflow.tasks[task].outputs)
    sizes.emplace_back(workflow.files[file].path, std::to_string(workflow.files[file].size.count));
  return sizes;
}

}  // namespace weft::formats
