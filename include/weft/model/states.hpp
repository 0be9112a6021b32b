#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft {

// Journals store these numbers: add to the end, never renumber.

enum class TaskState : std::uint8_t { pending, running, succeeded, failed, blocked, cancelled, skipped };

enum class RunState : std::uint8_t { pending, running, succeeded, failed, cancelled, interrupted };

/// How one attempt at a task ended. Each has a row in the table in states.cpp.
enum class Outcome : std::uint8_t {
  success,
  exit_status,
  signal,
  timeout,
  missing_output,
  could_not_start,
  /// weft ended the attempt, for example because the run was stopping.
  stopped,
  lost_node,
  /// An input does not exist, or could not be brought to the attempt's node.
  missing_input,
  out_of_memory,
  /// The task's condition was false, or its glob matched nothing.
  declined,
  /// One iteration of the task's loop ended, and another follows.
  again,
  /// The loop reached its limit of iterations while `until` was still false.
  out_of_iterations,
  /// The task read the input that expands the workflow. This becomes a success once that is done.
  has_read,
  /// The input that the task read to expand the workflow has a mistake.
  bad_workflow,
  /// Running the task would have given a wrong result or changed a file of the user's.
  refused,
  /// It was killed when its node ran out of memory, though it had used no more than it asked for.
  crowded_out,
};

enum class NodeState : std::uint8_t { up, lost, quarantined, given_back };

/// Returns the outcome that is stored as this number, if there is one.
std::optional<Outcome> outcome_numbered(std::uint32_t number);
/// Whether the attempt ran to its end with nothing wrong.
bool is_normal_end(Outcome outcome);
/// Whether the attempt counts against the task, and against its retries.
bool is_failure(Outcome outcome);
/// Whether the task fails at once, as a retry could not help.
bool is_final_failure(Outcome outcome);
/// Whether an iteration of a loop was completed that leaves the loop unfinished. Its outputs are kept.
bool completes_iteration(Outcome outcome);

std::string_view to_text(Outcome outcome);
std::string_view to_text(TaskState state);
std::string_view to_text(RunState state);

inline bool has_ended(TaskState state) { return state != TaskState::pending && state != TaskState::running; }
inline bool has_ended(RunState state) { return state != RunState::pending && state != RunState::running; }

}  // namespace weft
