#include "runtime/command/command_text.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "runtime/command/task_commands.hpp"

namespace weft {

bool prepares_software(const Workflow& workflow, TaskId task) {
  const std::vector<FileId>& outputs = workflow.tasks[task].outputs;
  return !outputs.empty() && workflow.files[outputs.front()].path.find(kSoftwareFolder) != std::string::npos;
}

std::string command_with_variables(const Workflow& workflow, TaskId task) {
  // The command that prepares software is weft's own, and would only hide the error.
  if (prepares_software(workflow, task)) return {};
  const TaskCommands commands = TaskCommands::of(workflow, task, ".");
  const std::string command(trimmed(commands.texts.at(1).script));
  std::string assignments;
  for (const Variables* variables : {&commands.parameters, &commands.variables}) {
    for (const auto& [name, value] : *variables) {
      const bool is_mentioned =
          command.find("$" + name) != std::string::npos || command.find("${" + name) != std::string::npos;
      if (is_mentioned && value != std::string{kUnknownText} && commands.variable(name) == value)
        assignments += (assignments.empty() ? "" : " ") + name + "=" + shell_quote(value);
    }
  }
  return start_of_command((assignments.empty() ? "" : assignments + "\n") + command);
}

std::string start_of_command(const std::string& text) {
  constexpr std::size_t kLongest = 2000;
  return text.size() > kLongest ? text.substr(0, kLongest) + " ..." : text;
}

}  // namespace weft
