#pragma once

#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

/// What it takes to give a task that has failed or was cancelled another try.
struct RetryScope {
  /// The task and all that its end has blocked, parents first.
  std::vector<TaskId> tasks;
  /// This task has already gone on without it, so the run cannot take its end back.
  std::optional<TaskId> obstacle;
};

RetryScope find_retry_scope(const EngineState& state, const std::vector<TaskId>& ended);

}  // namespace weft::engine
