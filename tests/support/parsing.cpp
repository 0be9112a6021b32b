#include "weft/testing/parsing.hpp"

#include "weft/formats/platform_yaml.hpp"
#include "weft/formats/workflow_yaml.hpp"

namespace weft::test {

Workflow workflow_from(std::string_view yaml) {
  return parse_workflow_yaml(yaml, "flow.yaml", "/study", [](const std::string& name) {
    return name == "SCRATCH" ? std::optional<std::string>("/scratch/me") : std::nullopt;
  });
}

Platform platform_from(std::string_view yaml) { return parse_platform_yaml(yaml, "site.yaml"); }

std::string error_from(const std::function<void()>& action) {
  try {
    action();
    return "no error";
  } catch (const InputError& mistake) {
    return mistake.what();
  }
}

TaskId task_named(const Workflow& workflow, std::string_view name) {
  for (const TaskId task : workflow.tasks.ids()) {
    if (workflow.tasks[task].name == name) return task;
  }
  throw std::out_of_range("no task " + std::string(name));
}

}  // namespace weft::test
