#pragma once

#include <algorithm>

#include "runtime/command/command_names.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// All the commands that a task runs, with the variables that they have on any node.
struct TaskCommands {
  static TaskCommands of(const Workflow& workflow, TaskId task, const std::string& workflow_folder);

  /// Looks only in the task's `env` and `foreach`.
  std::optional<std::string> own_variable(const std::string& name) const;
  /// Looks in the task's variables, then in the parameters, then in those that weft sets, then in this
  /// process's environment.
  std::optional<std::string> variable(const std::string& name) const;
  bool is_parameter(const std::string& name) const {
    return std::ranges::count(parameters, name, &Variables::value_type::first) > 0;
  }
  /// Gives `variable` as a function, which must not outlive this object.
  VariableLookup lookup() const {
    return [this](const std::string& name) { return variable(name); };
  }
  /// Adds the file that `#SBATCH --input` names, for a script that runs in `folder`.
  void add_standard_input(const std::string& path, const std::string& folder);
  /// Adds the variable for some inputs or outputs of a task that runs in `folder`.
  void add_named_files(const NamedFiles& named, const std::string& folder);
  /// A variable that differs between jobs counts as unknown, so the paths are the same in every job.
  CommandNames names(const Disk& disk) const;

  std::string task;
  std::string workflow_folder;
  std::vector<CommandText> texts;
  /// If two have the same name, the later one wins.
  Variables variables;
  Variables parameters;
};

/// Gives the path by which a task that runs in `folder` reaches a file. A node-local one stays as it is.
std::string path_from(const std::string& folder, const std::string& workflow_folder, const std::string& path);

}  // namespace weft
