#include "app/workflow/misspelt_variables.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/suggest.hpp"
#include "runtime/command/job_variables.hpp"
#include "runtime/command/shell_names.hpp"
#include "runtime/command/task_commands.hpp"

namespace weft::app {

namespace {

constexpr std::string_view kSetByBash =
    " EUID GROUPS HOSTNAME IFS LINENO OLDPWD OPTARG OPTIND PPID PWD RANDOM REPLY SECONDS UID ";

/// Whether the text has the name other than in a plain `$name` or `${name}`: it may set it, or give a
/// default.
bool may_provide(const std::string& text, const std::string& name) {
  return std::regex_search(text, std::regex(fmt::format(R"((^|[^$\w{{]){0}\b|\$\{{{0}:?[-=+?])", name)));
}

bool is_shell_script(const std::string& text) {
  static const std::regex kShell(R"(^#!.*[/ ](ba)?sh\b)");
  return std::regex_search(text.substr(0, text.find('\n')), kShell);
}

void check_command(const Workflow& workflow, TaskId task, const TaskCommands& commands,
                   const std::string& text) {
  // Such a command may get variables from anywhere.
  static const std::regex kLoadsVariables(R"((^|[\s;&|(])(source|\.|eval|module|ml|conda|micromamba)\s)");
  std::vector<std::string_view> defined;
  for (const Variables* variables : {&commands.variables, &commands.parameters}) {
    for (const auto& [name, value] : *variables) defined.emplace_back(name);
  }
  for (const std::string& name : names_in_shell(text, commands.lookup()).variables) {
    if (commands.variable(name) || differs_between_jobs(name, commands.lookup()) ||
        name.starts_with("BASH") || name.starts_with("SLURM") ||
        kSetByBash.find(" " + name + " ") != std::string_view::npos)
      continue;
    const auto start = std::ranges::find_if(
        defined, [&](std::string_view known) { return name.starts_with(std::string(known) + "_"); });
    const std::string near =
        start == defined.end() ? suggestion(name, defined)
                               : fmt::format("; did you mean ${{{}}}{}?", *start, name.substr(start->size()));
    if (near.empty() || may_provide(text, name) || std::regex_search(text, kLoadsVariables)) continue;
    throw FileError(
        workflow.source, workflow.step_of(task).line,
        fmt::format("task '{}' uses ${}, which nothing defines{} Write ${{{}-}} if it may be unset",
                    workflow.step_of(task).name, name, near, name));
  }
}

}  // namespace

void require_no_misspelt_variable(const Workflow& workflow) {
  IdVector<StepId, bool> is_checked(workflow.steps.size());
  for (const TaskId task : workflow.tasks.ids()) {
    const Task& own = workflow.tasks[task];
    if (own.role != Role::work || is_checked[own.step] || workflow.rules_of(task).dag_part != DagPart::none)
      continue;
    is_checked[own.step] = true;
    const Step& step = workflow.steps[own.step];
    if (own.variables.empty() && step.env.empty() && own.named_files.empty() && workflow.parameters.empty())
      continue;
    const TaskCommands commands = TaskCommands::of(workflow, task, "/");
    for (const CommandText& command : commands.texts) {
      const bool is_setup =
          step.rules().setup && command.script == step.rules().setup.value_or(Setup{}).script;
      if (!is_setup && command.script.find('$') != std::string::npos)
        check_command(workflow, task, commands, command.script);
    }
    if (step.batch && step.batch->text && is_shell_script(*step.batch->text))
      check_command(workflow, task, commands, *step.batch->text);
  }
}

}  // namespace weft::app
