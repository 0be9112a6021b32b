#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

// Journals store these numbers: add to the end, never renumber.

enum class TaskState : std::uint8_t { pending, running, succeeded, failed, blocked, cancelled, skipped };

enum class RunState : std::uint8_t { pending, running, succeeded, failed, cancelled, interrupted };

/// How one attempt at a task ended.
enum class Outcome : std::uint8_t {
  success,
  exit_status,
  signal,
  timeout,
  missing_output,
  could_not_start,
  /// weft ended it, because the run was stopping.
  stopped,
  lost_node,
  /// A node-local input could not be brought to its node.
  missing_input,
  out_of_memory,
  /// Its condition said no, or its glob matched nothing.
  declined,
  /// An iteration of its loop, which is to go on.
  again,
  /// Its loop had its last iteration, and was still to go on.
  out_of_iterations,
  /// It has read what the workflow is to grow by. Once that has grown, this is a success.
  has_read,
  /// What it read has a mistake.
  bad_workflow,
  /// Running it would have given a wrong result or changed a file of the user's.
  refused,
};

enum class NodeState : std::uint8_t { up, lost, quarantined, given_back };

/// Whether the attempt counts against the task, and against its retries.
bool is_failure(Outcome outcome);

std::string_view to_text(Outcome outcome);
std::string_view to_text(TaskState state);
std::string_view to_text(RunState state);

inline bool has_ended(TaskState state) { return state != TaskState::pending && state != TaskState::running; }
inline bool has_ended(RunState state) { return state != RunState::pending && state != RunState::running; }

}  // namespace weft
