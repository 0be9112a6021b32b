// Decides whether a task runs, from how its parents ended. The engine, a resume and the checks of a workflow
// all use this one rule.
#pragma once

#include <cstdint>

#include "weft/base/enum_set.hpp"
#include "weft/model/states.hpp"

namespace weft {

/// A reason for an edge. Branches, joins and failure handlers are stored as these flags on the graph's edges.
enum class EdgeKind : std::uint16_t {
  /// The child names the parent under `after`.
  after = 1,
  /// The child cannot run unless the parent succeeds.
  input = 2,
  /// The parent is one of several writers, and the child needs at least one of them.
  some_input = 4,
  /// The child names the parent under `after_failed`.
  failure = 8,
  /// The child names the parent under `after_ended`.
  end = 16,
  /// The parent is a task of the sub-workflow that the child ends.
  part = 32,
  /// A handler recovers from the parent's failure, and the child waits for that handler too.
  recovered = 64,
  /// The parent added the child to the workflow. Any end of the parent but success is the child's end too.
  head = 128,
  /// As `some_input`, but another writer is one that the child need not wait for. So it runs even if this one
  /// is
  /// skipped.
  spare_input = 256,
};

using EdgeKinds = EnumSet<EdgeKind>;
constexpr EdgeKinds operator|(EdgeKind a, EdgeKind b) { return EdgeKinds(a) | b; }

/// The child only waits for the parent, as it does for a file that it can do without.
inline constexpr EdgeKinds kOrderOnly;

/// How a parent ended, as its children see it.
enum class EndState : std::uint8_t {
  succeeded = 1,
  failed = 2,
  blocked = 4,
  skipped = 8,
  /// It failed and a handler recovers from that. It always comes with `skipped`.
  recovered = 16,
};

using EndStates = EnumSet<EndState>;
constexpr EndStates operator|(EndState a, EndState b) { return EndStates(a) | b; }

/// How a task's parents have ended so far, for each kind of edge.
struct ParentResults {
  EndStates after;
  EndStates input;
  EndStates some_input;
  EndStates failure;
  EndStates end;
  EndStates part;

  void add(EdgeKinds edge_kinds, EndStates end_states);
  void add(const ParentResults& more);
  bool operator==(const ParentResults&) const = default;
};

/// What a task that has ended tells its children. If a handler that should have recovered from a failure was
/// skipped, it passes that failure on.
EndStates end_states_of(TaskState state, bool recovers, const ParentResults& parents);

/// Which of a task's parents have yet to end.
struct UnfinishedParents {
  bool required = false;
  /// Those that `join: any` or `wait` lets the task start without.
  bool optional = false;
};

/// Gives `pending` if it is too early to say, `running` if the task is to run, and else the state in which it
/// ends without running.
TaskState evaluate_trigger(const ParentResults& parents, bool takes_any, UnfinishedParents unfinished = {});

}  // namespace weft
