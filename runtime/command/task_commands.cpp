#include "runtime/command/task_commands.hpp"

#include <algorithm>
#include <ranges>

#include "base/os/host.hpp"
#include "base/paths.hpp"
#include "runtime/command/job_variables.hpp"

namespace weft {

TaskCommands TaskCommands::of(const Workflow& workflow, TaskId task, const std::string& workflow_folder) {
  const Task& own = workflow.tasks[task];
  const Step& step = workflow.step_of(task);
  const auto* const script = std::get_if<std::string>(&step.command);
  const std::string command =
      script != nullptr ? *script : as_script(std::get<std::vector<std::string>>(step.command));
  TaskCommands commands{
      own.name,
      workflow_folder,
      {{step.rules().condition, own.dir}, {command, own.dir}, {step.rules().until, own.dir}},
      step.env};
  if (const Setup* const setup = workflow.setup_of(task))
    commands.texts.push_back({setup->script, normal_path(workflow_folder, setup->folder)});
  std::ranges::copy(own.variables, std::back_inserter(commands.variables));
  if (step.batch) commands.add_standard_input(step.batch->input, own.dir);
  return commands;
}

void TaskCommands::add_standard_input(const std::string& path, const std::string& folder) {
  if (!path.empty()) texts.push_back({"< " + as_script({path}), folder});
}

std::optional<std::string> TaskCommands::own_variable(const std::string& name) const {
  const auto own = std::ranges::find(std::views::reverse(variables), name, &Variables::value_type::first);
  return own == variables.rend() ? std::nullopt : std::optional(own->second);
}

std::optional<std::string> TaskCommands::variable(const std::string& name) const {
  if (auto own = own_variable(name)) return own;
  if (name == "WEFT_TASK") return task;
  if (name == "WEFT_ITERATION") return "1";
  return name == "WEFT_FOLDER" ? workflow_folder : os::variable(name);
}

CommandNames TaskCommands::names(const Disk& disk) const {
  const VariableLookup in_every_job = [&](const std::string& name) {
    const bool is_known = name == "WEFT_FOLDER" || name == "WEFT_ITERATION" || own_variable(name) ||
                          !differs_between_jobs(name, lookup());
    return is_known ? variable(name) : std::string{kUnknownText};
  };
  return names_of_commands(texts, in_every_job, disk, workflow_folder);
}

}  // namespace weft
