#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/trigger.hpp"
#include "weft/model/workflow/checkpoint.hpp"
#include "weft/model/workflow/counted_resource.hpp"

namespace weft {

/// A script that runs once on each node, before the first task there that needs it.
struct Setup {
  /// Tasks share a set-up if its name, script and folder are the same.
  std::string name;
  /// The text that bash runs.
  std::string script;
  std::string folder;
  /// The run time at speed 1, or on any node if it is measured.
  Seconds estimate{1};
  bool is_measured = false;
  std::optional<Seconds> timeout;

  std::string identity() const { return name + '\0' + script + '\0' + folder; }
  Seconds time_at(double speed) const { return is_measured ? estimate : estimate / speed; }
};

/// What a task is in a DAGMan file.
enum class DagPart : std::uint8_t {
  none,
  node,
  /// One of the jobs of a node that is a sub-workflow.
  job,
  // One try at such a node has these three parts, in this order. The body is its jobs or its sub-DAG.
  pre,
  body,
  post,
  /// It ends a sub-DAG that may be aborted, and exits with that DAG's status.
  exit,
};

/// What a task has to do with a pipeline whose jobs weft captures.
enum class Capture : std::uint8_t {
  none,
  /// The task has the key `driver`. It runs no command, and ends once its script and all its jobs have.
  driver,
  script,
  job,
};

/// The settings that few steps have: conditions, loops, joins, handlers, throttles and DAGMan's special
/// cases.
struct Rules {
  /// A task that exits with this status is not retried.
  std::optional<int> final_status;
  /// A task that exits with this status ends its DAG, whose status is then `abort_return`.
  std::optional<int> abort_status;
  int abort_return = 0;
  /// The task is a FINAL node or a part of one, so an abort of its DAG does not cancel it.
  bool is_final = false;
  /// The task runs after all others have ended in any way, and its result is the run's result.
  bool is_last = false;
  /// A task with a higher priority goes first, and so do the tasks that it waits for.
  int priority = 0;
  /// At most `most_at_once` tasks of one category run together.
  std::string category;
  std::optional<int> most_at_once;
  std::vector<ResourceNeed> resources;
  /// The task runs in one of these partitions of Slurm.
  std::vector<std::string> partitions;
  DagPart dag_part = DagPart::none;
  /// For a part of a try, how many tries come before that one.
  int earlier_tries = 0;
  /// If the task succeeds, the failures of the tasks whose end it waits for count as recovered.
  bool overrules_failures = false;

  // The bash scripts of `when` and `until`, or empty strings.
  std::string condition;
  std::string until;
  int most_iterations = 1;
  /// The task starts as soon as one of the tasks in its `after` has succeeded.
  bool takes_any = false;
  /// How long the task waits for the rest of its `after`, once the first has ended.
  std::optional<Seconds> join_timeout;
  /// If the task succeeds, the failures that it handles count as recovered.
  bool recovers = false;
  std::optional<Setup> setup;
  Checkpoint checkpoint;
  /// The task may get a second attempt while its first lags, if two attempts of it can run side by side.
  bool speculates = false;
  Capture capture = Capture::none;
  /// The task mostly waits, so others may have its core. It stays in the run's own job.
  bool takes_no_core = false;

  /// Whether the task's success makes up for the failure of a parent whose edge has these kinds.
  bool recovers_from(EdgeKinds edge_kinds) const {
    return (recovers && edge_kinds.has_any(EdgeKind::failure)) ||
           (overrules_failures && edge_kinds.has_any(EdgeKind::end));
  }
  bool is_captured() const { return capture == Capture::script || capture == Capture::job; }
  bool loops() const { return !until.empty(); }
  bool may_start_without() const { return takes_any || join_timeout; }
  /// Whether the task may start without a parent whose edge has these kinds.
  bool may_start_without(EdgeKinds edge_kinds) const {
    return may_start_without() &&
           (edge_kinds == kOrderOnly || edge_kinds.without(EdgeKind::some_input | EdgeKind::spare_input |
                                                           EdgeKind::recovered) == EdgeKind::after);
  }
};

}  // namespace weft
