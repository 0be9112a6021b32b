#pragma once

#include <map>

#include "base/os/process.hpp"

namespace weft::app {

/// A job or a script of a DAGMan node, which runs inside its task.
struct DagJob {
  /// Reads the words that formats/dagman writes: options, each with its values, then `run` and the command.
  static DagJob parse(const os::Arguments& words);

  os::Arguments command;
  /// Each is NAME=value.
  std::vector<std::string> variables;
  /// If a signal ends the program, its number is written to this file.
  os::Path signal_file;

  /// The job runs in a folder of its own. The rest says what is copied to and from that.
  bool is_private = false;
  bool copies_program = false;
  bool keeps_paths = false;
  bool returns_only_on_success = false;
  bool returns_only_named = false;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, std::string> remaps;
};

/// Runs the job, even if its program lacks the execute permission. Throws if a file cannot be copied.
os::Exit run_dag_job(DagJob job);

}  // namespace weft::app
