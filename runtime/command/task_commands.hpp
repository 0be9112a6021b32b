#pragma once

#include "runtime/command/command_names.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// All that a task runs, and the variables that it has for that on any node.
struct TaskCommands {
  static TaskCommands of(const Workflow& workflow, TaskId task, const std::string& workflow_folder);

  /// From its `env` or its `foreach`.
  std::optional<std::string> own_variable(const std::string& name) const;
  /// Its own, weft's, or this process's.
  std::optional<std::string> variable(const std::string& name) const;
  /// The same as a function, which must not outlive this.
  VariableLookup lookup() const {
    return [this](const std::string& name) { return variable(name); };
  }
  /// Paths are as they would be in every job.
  /// As `#SBATCH --input` gives it, for a script that runs in `folder`.
  void add_standard_input(const std::string& path, const std::string& folder);
  CommandNames names(const Disk& disk) const;

  std::string task;
  std::string workflow_folder;
  std::vector<CommandText> texts;
  /// Of two with one name, the later holds.
  Variables variables;
};

}  // namespace weft
