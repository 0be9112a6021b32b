#include "tests/support/parsing.hpp"

#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::test {

Workflow workflow_from(std::string_view yaml) {
  return parse_workflow(yaml, "flow.yaml", "/study", [](const std::string& name) {
    return name == "SCRATCH" ? std::optional<std::string>("/scratch/me") : std::nullopt;
  });
}

Platform platform_from(std::string_view yaml) { return parse_platform(yaml, "site.yaml"); }

std::string sample(const std::string& name) { return read_input(WEFT_SOURCE "/tests/samples/" + name); }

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
