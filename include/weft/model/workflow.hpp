#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "weft/model/batch_settings.hpp"
#include "weft/model/constraint.hpp"
#include "weft/model/deferred_expansion.hpp"
#include "weft/model/experience.hpp"
#include "weft/model/graph.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/local_path.hpp"
#include "weft/model/resources.hpp"

namespace weft {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Text for bash, or a program and its arguments.
using Command = std::variant<std::string, std::vector<std::string>>;

/// What a run time rests on.
enum class Basis : std::uint8_t { guess, stated, measured };

/// One way that a run may go for a step with a condition, a loop or a fallback.
struct BranchScenario {
  /// Shares of its tasks.
  float skipped = 0;
  float failed = 0;
  float iterations = 1;
  /// Of a step in a sub-workflow's loop: the iterations, over those that are laid out.
  float stretch = 1;
};

struct Estimate {
  /// Run time on a node of speed 1.
  std::optional<Seconds> at_unit_speed;
  /// Run times by node name or feature.
  std::vector<std::pair<std::string, Seconds>> by_place;

  /// If set, it and each task's `learned_work` replace the above.
  std::shared_ptr<const Experience> learned;
  /// The likeliest first. All steps' courses of one index belong together. Empty if it always runs once.
  std::vector<BranchScenario> scenarios;
  bool are_scenarios_guessed = false;

  BranchScenario scenario(std::size_t index = 0) const {
    return scenarios.empty() ? BranchScenario{} : scenarios[index % scenarios.size()];
  }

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

/// It runs once on each node, before the first task there that names it.
struct Setup {
  /// Tasks share it if they agree in this, the script and the folder.
  std::string name;
  /// For bash.
  std::string script;
  std::string folder;
  /// At speed 1, unless it is measured.
  Seconds estimate{1};
  bool is_measured = false;
  std::optional<Seconds> timeout;

  std::string identity() const { return name + '\0' + script + '\0' + folder; }
  Seconds time_at(double speed) const { return is_measured ? estimate : estimate / speed; }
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

  // Scripts for bash, or empty.
  std::string condition;
  std::string until;
  int most_iterations = 1;
  /// One success among its `after` is enough.
  bool takes_any = false;
  /// How long it waits for the rest of its `after`, once the first has ended.
  std::optional<Seconds> join_timeout;
  /// Its success makes up for the failures that it runs after.
  bool recovers = false;
  std::optional<Setup> setup;

  bool loops() const { return !until.empty(); }
  bool may_start_without() const { return takes_any || join_timeout; }
  /// Of a parent with these ties.
  bool may_start_without(EdgeKinds edge_kinds) const {
    return may_start_without() &&
           (edge_kinds == kOrderOnly ||
            edge_kinds.without(EdgeKind::some_input | EdgeKind::recovered) == EdgeKind::after);
  }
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
  /// Of a step that was read during the run: a hash of its file.
  std::size_t file_hash = 0;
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
  /// An input with wildcards that match no task's output, so they must match on disk. With a writer, it
  /// stands for the outputs of members that are not known yet.
  bool is_pattern = false;
  /// A later iteration of its writer's loop has begun.
  bool is_superseded = false;
  /// It is removed after its last reader.
  bool is_temp = false;
  /// Its writer changes it in place. Other files may have the same path.
  bool is_updated = false;
};

/// An input as a task declares it, written like a File's path.
struct DeclaredInput {
  std::string path;
  bool is_pattern = false;

  /// Whether the file is this input, matches it, or lies in a folder that does.
  bool covers(const std::string& file) const;
  auto operator<=>(const DeclaredInput&) const = default;
};

/// The edge that carries a file from its writer.
inline Edge edge_for(const File& file, TaskId reader) {
  const Payload payload{1, static_cast<double>(file.size.count)};
  return {file.writer.value_or(reader), reader, payload, is_node_local(file.path) ? payload : Payload{}};
}

enum class Role : std::uint8_t {
  work,
  /// It finds a sweep's members, and stands for them until then.
  sweep,
  /// It reads a sub-workflow, and stands for it until then.
  subworkflow_start,
  /// It ends with the last of a sub-workflow's tasks; in a loop it then asks `until`, and reads the next
  /// iteration.
  subworkflow_end,
};

struct Task {
  std::string name;
  StepId step{};
  Role role = Role::work;
  /// What it read has taken its place, so users are not shown it.
  bool is_expanded = false;
  /// It belongs to an iteration of a loop that is over.
  bool is_past = false;
  /// This member's values of its sweep's variables.
  Variables variables;
  /// Where it runs, written like a File's path. Empty for the workflow's folder.
  std::string dir;
  /// Less those that it reads through a join; see Workflow::inputs_of.
  std::vector<FileId> inputs;
  std::vector<FileId> outputs;
  /// Its run time at speed 1, where its step's estimate is learned.
  Seconds learned_work{0};
  /// The inputs that other tasks write, as they were typed. It is empty if each is exactly one output, and
  /// not a pattern, a folder of outputs or a part of one.
  std::vector<DeclaredInput> declared_inputs;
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
  std::map<TaskId, DeferredExpansion> expansions;
  /// By vertex, from parents that ended before a resume. Empty if the graph was plain.
  PerTask<ParentResults> parent_results_before;
  /// It came from a format that gives costs, and no commands to run.
  bool is_trace = false;
  /// Its file says `resume: true`.
  bool resumes = false;
  /// What was odd in the file, and how it was taken.
  std::vector<std::string> warnings;
  /// The same, of what only a task that is a job of its own can have.
  std::vector<std::string> allocation_warnings;

  const Step& step_of(TaskId task) const { return steps[tasks[task].step]; }
  const Rules& rules_of(TaskId task) const { return step_of(task).rules(); }
  /// Null unless the task runs a command that needs one.
  const Setup* setup_of(TaskId task) const {
    const std::optional<Setup>& setup = rules_of(task).setup;
    return setup && tasks[task].role == Role::work ? &*setup : nullptr;
  }
  bool has_local_output(TaskId task) const;
  /// Some task has no estimate, or stands for others that are not known.
  bool rests_on_guess() const;
  /// Without those that are spent.
  std::size_t shown_task_count() const;
  /// The name that a task with an opening has once it has read. The one that closes its sub-workflow takes
  /// over its own.
  std::string name_once_read(TaskId task) const;
  std::vector<FileId> inputs_of(TaskId task) const;
  /// Of a task, those that it does not read through a join; of a join, those that all its children read.
  const std::vector<FileId>& own_inputs(TaskId vertex) const {
    return graph.is_join(vertex) ? joined_inputs[graph.number_of_join(vertex)] : tasks[vertex].inputs;
  }
  /// Sets the files' sizes, and with them the edges'.
  void resize_files(const IdVector<FileId, Bytes>& sizes);
};

}  // namespace weft
