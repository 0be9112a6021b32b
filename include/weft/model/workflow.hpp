#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/model/graph.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/workflow/deferred_expansion.hpp"
#include "weft/model/workflow/file.hpp"
#include "weft/model/workflow/step.hpp"
#include "weft/model/workflow/task.hpp"

namespace weft {

/// A workflow's steps, tasks and files, and the graph of their dependencies.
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
  /// For each vertex, how its parents ended before a resume. It is empty if the graph is plain.
  PerTask<ParentResults> parent_results_before;
  /// Its `params`, with the values that they have in this run.
  Variables parameters;
  /// The bytes of its tasks' names, variables and paths, which limits::kTextBytes bounds.
  std::size_t text_bytes = 0;
  /// A driver's script took this long when it last ran, however quick its jobs were.
  Seconds least_makespan{0};
  /// The workflow came from a format that gives costs but no commands to run.
  bool is_trace = false;
  /// The workflow's file says `resume: true`.
  bool resumes = false;
  /// Messages about oddities in the file, and how they were read.
  std::vector<std::string> warnings;
  /// Warnings about settings that have no effect unless each task is a Slurm job of its own.
  std::vector<std::string> allocation_warnings;

  const Step& step_of(TaskId task) const { return steps[tasks[task].step]; }
  const Rules& rules_of(TaskId task) const { return step_of(task).rules(); }
  /// Gives null unless the task runs a command that needs a set-up.
  const Setup* setup_of(TaskId task) const {
    const std::optional<Setup>& setup = rules_of(task).setup;
    return setup && tasks[task].role == Role::work ? &*setup : nullptr;
  }
  bool has_local_output(TaskId task) const;
  /// Lists the tasks that have the key `driver`.
  std::vector<TaskId> drivers() const;
  bool has_driver() const;
  /// Whether it may gain tasks during a run.
  bool may_grow() const { return !expansions.empty() || has_driver(); }
  /// Whether some task has no estimate, or is a placeholder for tasks that are not known yet.
  bool rests_on_guess() const;
  /// Counts the tasks that have not been replaced by an expansion.
  std::size_t shown_task_count() const;
  /// Gives the name that a placeholder gets when it is expanded. A sub-workflow's end task takes over the old
  /// name.
  std::string name_once_read(TaskId task) const;
  std::vector<FileId> inputs_of(TaskId task) const;
  /// For a task, gives the inputs that it does not read through a join. For a join, gives those that all its
  /// children read.
  const std::vector<FileId>& own_inputs(TaskId vertex) const {
    return graph.is_join(vertex) ? joined_inputs[graph.number_of_join(vertex)] : tasks[vertex].inputs;
  }
  /// Sets the files' sizes, and updates the edges that carry them.
  void resize_files(const IdVector<FileId, Bytes>& sizes);
};

}  // namespace weft
