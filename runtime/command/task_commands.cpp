#include "runtime/command/task_commands.hpp"

#include <algorithm>
#include <ranges>

#include "base/os/host.hpp"
#include "base/paths.hpp"
#include "runtime/command/job_variables.hpp"

namespace weft {

namespace {

/// Whether the text has the name after a `$`, or alone in quotes or braces.
bool reads_by_name(std::string_view text, const std::string& name) {
  for (std::size_t at = text.find(name, 1); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::string_view rest = text.substr(at + name.size());
    const bool goes_on =
        !rest.empty() && (std::isalnum(static_cast<unsigned char>(rest.front())) != 0 || rest.front() == '_');
    const bool is_enclosed = !rest.empty() &&
                             std::string_view("\"'{").find(text[at - 1]) != std::string_view::npos &&
                             std::string_view("\"'}\\").find(rest.front()) != std::string_view::npos;
    if ((text[at - 1] == '$' && !goes_on) || is_enclosed) return true;
  }
  return false;
}

}  // namespace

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
      step.env,
      workflow.parameters};
  if (const Setup* const setup = workflow.setup_of(task))
    commands.texts.push_back({setup->script, normal_path(workflow_folder, setup->folder)});
  std::ranges::copy(own.variables, std::back_inserter(commands.variables));
  for (const NamedFiles& named : own.named_files) commands.add_named_files(named, own.dir);
  if (step.batch) commands.add_standard_input(step.batch->input, own.dir);
  return commands;
}

std::string path_from(const std::string& folder, const std::string& workflow_folder,
                      const std::string& path) {
  if (is_node_local(path)) return path;
  if (!folder.empty() && folder != ".") return path_in(workflow_folder, path);
  // A program would take such a name for an option.
  return path.starts_with('-') ? "./" + path : path;
}

void TaskCommands::add_named_files(const NamedFiles& named, const std::string& folder) {
  const std::string path =
      named.paths.empty() ? "" : path_from(folder, workflow_folder, named.paths.front().path);
  variables.emplace_back(named.variable,
                         named.is_array || is_node_local(path) ? std::string{kUnknownText} : path);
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
  if (const auto parameter = std::ranges::find(parameters, name, &Variables::value_type::first);
      parameter != parameters.end())
    return parameter->second;
  if (name == "WEFT_TASK") return task;
  if (name == "WEFT_ITERATION") return "1";
  return name == "WEFT_FOLDER" ? workflow_folder : os::variable(name);
}

CommandNames TaskCommands::names(const Disk& disk) const {
  const VariableLookup in_every_job = [&](const std::string& name) {
    const bool is_known = name == "WEFT_FOLDER" || name == "WEFT_ITERATION" || own_variable(name) ||
                          is_parameter(name) || !differs_between_jobs(name, lookup());
    return is_known ? variable(name) : std::string{kUnknownText};
  };
  CommandNames names = names_of_commands(texts, in_every_job, disk, workflow_folder);
  // A command may read a variable in ways that no reader follows, such as awk's ENVIRON.
  for (const auto& [name, value] : parameters) {
    const auto mentions_it = [&parameter = name](const CommandText& text) {
      return reads_by_name(text.script, parameter);
    };
    if (std::ranges::count(names.variables, name) == 0 && std::ranges::any_of(texts, mentions_it))
      names.variables.push_back(name);
  }
  return names;
}

}  // namespace weft
