#pragma once

#include <string_view>

#include "weft/model/workflow.hpp"

namespace weft {

/// The reason for a task that has never run.
inline constexpr std::string_view kNoResultYet = "it has no result yet";

/// Says whether one task runs when a run starts or resumes, and why.
struct RerunDecision {
  /// Journals store these numbers.
  enum class Kind : std::uint8_t {
    /// The task runs, unless its parents turn out to produce the same results as before.
    runs,
    /// The task runs only to make a lost output again. What followed from its earlier success stays valid.
    remakes,
    up_to_date,
  };

  Kind kind = Kind::runs;
  /// Why the task runs.
  std::string reason;
  /// For a task that is up to date, these say how it ended and what its children see.
  TaskState state = TaskState::succeeded;
  EndStates end_states = EndState::succeeded;
  /// For a loop that continues, this counts the iterations that are done.
  int iterations_done = 0;
  /// A loop over a sub-workflow is back at its first iteration, so the failures of a later one do not count.
  bool starts_over = false;
};

}  // namespace weft
