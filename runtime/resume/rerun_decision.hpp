#pragma once

#include <string_view>

#include "weft/model/workflow.hpp"

namespace weft {

/// The reason of a task that does not run again, but for the first time.
inline constexpr std::string_view kNoResultYet = "it has no result yet";

/// What a coordinator does about one task of a run that it takes up.
struct RerunDecision {
  /// Journals store these numbers.
  enum class Kind : std::uint8_t {
    /// Unless its parents turn out to leave all as it was.
    runs,
    /// Only for a lost output. What its success decided stands.
    remakes,
    up_to_date,
  };

  Kind kind = Kind::runs;
  /// Why it runs.
  std::string reason;
  /// Of one that stands: how it ended, and what that tells its children.
  TaskState state = TaskState::succeeded;
  EndStates end_states = EndState::succeeded;
  /// Of a loop that goes on.
  int iterations_done = 0;
};

}  // namespace weft
