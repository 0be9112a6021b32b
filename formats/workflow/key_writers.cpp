#include "formats/workflow/key_writers.hpp"

namespace weft::formats {

/// A trace names at most a program. Where it names none, the task's name is used.
Written write_run(const Workflow& workflow, TaskId task) {
  const auto& program = std::get<std::string>(workflow.step_of(task).command);
  return std::vector{program.empty() ? workflow.tasks[task].name : program};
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
