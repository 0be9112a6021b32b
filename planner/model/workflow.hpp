#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "weft/model/batch_settings.hpp"
#include "weft/model/constraint.hpp"
#include "weft/model/experience.hpp"
#include "weft/model/graph.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"

namespace weft {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Text for bash, or a program and its arguments.
using Command = std::variant<std::string, std::vector<std::string>>;

/// What a run time rests on.
enum class Basis : std::uint8_t { guess, stated, measured };

struct Estimate {
  /// Run time on a node of speed 1.
  std::optional<Seconds> at_unit_speed;
  /// Run times by node name or feature.
  std::vector<std::pair<std::string, Seconds>> by_place;

  /// If set, it and each task's `learned_work` replace the above.
  std::shared_ptr<const Experience> learned;

  bool is_guess() const { return !at_unit_speed && by_place.empty() && !learned; }
  bool is_by_place() const { return !by_place.empty() && !learned; }
  Basis basis() const {
    if (learned) return Basis::measured;
    return is_guess() ? Basis::guess : Basis::stated;
  }
  double busy() const { return learned ? learned->busy : 1; }
  // Standard deviations of the logarithm of the error.
  /// What the step's tasks have in common.
  double shared_spread() const;
  /// Each one's own.
  double own_spread() const;
};

/// By what factor a retry asks for more of what the attempt before it ran out of.
struct Escalation {
  float memory = 2;
  float timeout = 1;
};

/// How a run treats a step's tasks, where that is not the usual.
struct Rules {
  /// A task that exits with this status is not retried.
  std::optional<int> final_status;
  /// One that exits with this ends the run: as a success, with `abort_succeeds`.
  std::optional<int> abort_status;
  bool abort_succeeds = false;
  /// It runs once all others have ended, however, and its result is the run's.
  bool is_last = false;
  /// Higher goes first, with all that it waits for.
  int priority = 0;
  /// At most `most_at_once` tasks of one category run together.
  std::string category;
  std::optional<int> most_at_once;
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
  /// Before the first retry; it doubles with each further one.
  Seconds retry_delay{1};
  Escalation escalation;
  /// It takes its `needs` on each of this many nodes at once.
  int nodes = 1;
  // Few steps have these.
  std::shared_ptr<const BatchSettings> batch;
  std::shared_ptr<const Rules> unusual_rules;

  const Rules& rules() const {
    static const Rules kUsual;
    return unusual_rules ? *unusual_rules : kUsual;
  }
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
  /// Its run time at speed 1, where its step's estimate is learned.
  Seconds learned_work{0};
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
  /// The same, of what only a task that is a job of its own can have.
  std::vector<std::string> allocation_warnings;

  const Step& step_of(TaskId task) const { return steps[tasks[task].step]; }
  std::vector<FileId> inputs_of(TaskId task) const;
  /// Of a task, those that it does not read through a join; of a join, those that all its children read.
  const std::vector<FileId>& own_inputs(TaskId vertex) const {
    return graph.is_join(vertex) ? joined_inputs[index_of(vertex) - tasks.size()] : tasks[vertex].inputs;
  }
  /// Sets the files' sizes, and with them the edges'.
  void resize_files(const IdVector<FileId, Bytes>& sizes);
};

}  // namespace weft
