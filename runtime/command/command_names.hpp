#pragma once

#include "runtime/command/names.hpp"
#include "runtime/disk/disk.hpp"

namespace weft {

/// One of a task's commands, and where it runs.
struct CommandText {
  /// The text that bash runs.
  std::string script;
  /// The folder is written like a workflow's paths, and is empty for the workflow's own folder.
  std::string folder;
};

/// The files and variables that a task's commands and their scripts mention.
struct CommandNames {
  /// Each path appears once, written like a workflow's paths. If the commands change a file, its use is the
  /// first change.
  std::vector<NamedPath> paths;
  std::vector<std::string> variables;
  /// The paths that turned out to be scripts, and were read too.
  std::vector<std::string> scripts;
  /// The `variables` that a script in a language other than the shell's reads.
  std::vector<std::string> variables_of_programs;
  /// The variables that a shell does arithmetic with.
  std::vector<std::string> numbers;
};

/// Collects what the commands mention, and follows the scripts that they run or import.
CommandNames names_of_commands(const std::vector<CommandText>& commands, const VariableLookup& lookup,
                               const Disk& disk, const std::string& workflow_folder);
/// Quotes a program and its arguments as text for bash.
std::string as_script(const std::vector<std::string>& arguments);

}  // namespace weft
