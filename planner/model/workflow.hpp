#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "weft/model/constraint.hpp"
#include "weft/model/graph.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"

namespace weft {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Text for bash, or a program and its arguments.
using Command = std::variant<std::string, std::vector<std::string>>;

struct Estimate {
  /// Run time on a node of speed 1.
  std::optional<Seconds> at_unit_speed;
  /// Run times by node name or feature.
  std::vector<std::pair<std::string, Seconds>> by_place;

  bool is_guess() const { return !at_unit_speed && by_place.empty(); }
};

/// One entry of a workflow file: a single task, or all that the members of a sweep share.
struct Step {
  std::string name;
  int line = 0;
  Command command;
  Variables env;
  Resources needs;
  Constraint constraint;
  Estimate estimate;
  int retries = 0;
  std::optional<Seconds> timeout;
};

/// A path that is relative to the workflow's folder, absolute, or starts with kLocalFolder.
struct File {
  std::string path;
  Bytes size;
  std::optional<TaskId> writer;
  /// Where the workflow declares it as an output, else first names it.
  int line = 0;
  /// An input with wildcards that match no task's output, so they must match on disk.
  bool is_pattern = false;
};

inline constexpr std::string_view kLocalFolder = "$WEFT_LOCAL";

inline bool is_node_local(std::string_view path) {
  return path.starts_with(kLocalFolder) &&
         (path.size() == kLocalFolder.size() || path[kLocalFolder.size()] == '/');
}

struct Task {
  std::string name;
  StepId step{};
  /// This member's values of its sweep's variables.
  Variables variables;
  /// Where it runs, written like a File's path. Empty for the workflow's folder.
  std::string dir;
  /// Less those that it reads through a join; see Workflow::inputs_of.
  std::vector<FileId> inputs;
  std::vector<FileId> outputs;
};

struct Workflow {
  std::string name;
  /// The file's name as the user gave it, for messages.
  std::string source;
  IdVector<StepId, Step> steps;
  PerTask<Task> tasks;
  IdVector<FileId, File> files;
  Graph graph;
  /// For each of the graph's joins, the files that all its children read.
  std::vector<std::vector<FileId>> joined_inputs;
  /// It came from a format that gives costs, and no commands to run.
  bool is_description = false;
  /// What was odd in the file, and how it was taken.
  std::vector<std::string> warnings;

  const Step& step_of(TaskId task) const { return steps[tasks[task].step]; }
  std::vector<FileId> inputs_of(TaskId task) const;
};

}  // namespace weft
