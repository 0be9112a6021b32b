#include "app/workflow/task_names.hpp"

#include "app/status/run_lookup.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {

namespace {

/// A parameter with no default must not keep the names from being listed.
Workflow read_with_any_parameters(const std::string& path) try {
  return read_workflow(path);
} catch (const InputError&) {
  WorkflowSettings settings{.parameters = read_default_parameters(path)};
  for (auto& [name, value] : settings.parameters) {
    if (value.empty()) value = "1";
  }
  return parse_workflow(read_input(path), path, std::filesystem::absolute(path).parent_path(),
                        environment_variable, settings);
}

}  // namespace

std::set<std::string> task_names_in(const std::string& path) {
  const Workflow workflow = read_with_any_parameters(path);
  std::set<std::string> names;
  for (const Step& step : workflow.steps) names.insert(step.name);
  for (const Task& task : workflow.tasks) names.insert(task.name);
  for (const File& file : workflow.files) {
    if (file.writer && !file.is_pattern && !is_node_local(file.path)) names.insert(file.path);
  }
  return names;
}

std::set<std::string> parameter_names_in(const std::string& path) {
  std::set<std::string> names;
  for (const auto& [name, value] : read_default_parameters(path)) names.insert(name + "=");
  return names;
}

std::set<std::string> task_names_of_latest_run() {
  const RunStatus status = journalled_status(find_run(""));
  std::set<std::string> names;
  for (const TaskStatus& task : status.tasks)
    names.insert({task.name, task.name.substr(0, task.name.find_first_of("./"))});
  return names;
}

}  // namespace weft::app
