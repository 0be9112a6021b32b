#pragma once

#include "runtime/command/names.hpp"
#include "runtime/disk/disk.hpp"

namespace weft {

/// One of a task's commands, and where it runs.
struct CommandText {
  /// For bash.
  std::string script;
  /// As the workflow writes paths; empty for its own folder.
  std::string folder;
};

struct CommandNames {
  /// As the workflow writes paths, and each once. One that the commands change has the first such use.
  std::vector<NamedPath> paths;
  std::vector<std::string> variables;
  /// The paths of the scripts among them.
  std::vector<std::string> scripts;
  /// Those of `variables` that a script in another language than the shell's asks for.
  std::vector<std::string> variables_of_programs;
  /// Those that a shell does arithmetic with.
  std::vector<std::string> numbers;
};

/// What the commands name, and what the scripts that they name in turn name or import.
CommandNames names_of_commands(const std::vector<CommandText>& commands, const VariableLookup& lookup,
                               const Disk& disk, const std::string& workflow_folder);
/// A program and its arguments, as text for bash.
std::string as_script(const std::vector<std::string>& arguments);

}  // namespace weft
