#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/attempt_result.hpp"
#include "weft/model/schedule.hpp"
#include "weft/model/states.hpp"
#include "weft/model/workflow/deferred_expansion.hpp"

namespace weft {

/// An attempt's result, with where and by which coordinator it was run.
struct AttemptStatus : AttemptResult {
  NodeId node{};
  /// This numbers the attempt's coordinator, from 1.
  int epoch = 1;
  /// The node's log knows the task and the attempt by these numbers, which are that coordinator's.
  std::uint32_t log_task = 0;
  std::uint32_t log_attempt = 0;
  /// Add this to the attempt's times to get seconds since 1970.
  Seconds time_zero{0};
  /// The attempt ran this iteration of its task's loop.
  int iteration = 1;
  /// A task that spans several nodes also ran on these.
  std::vector<NodeId> partners;
  /// For an attempt in a further job of an elastic run, its coordinator's number for the node.
  std::optional<NodeId> further_node;
  /// The attempt is a Slurm job of its own, which has this id once it is submitted. One in a further job has
  /// that job's id.
  bool is_job = false;
  std::string job_id;
};

/// Hashes of what a result depends on. Only journals that are older than the record of results have them.
struct Fingerprint {
  std::uint64_t definition = 0;
  /// This covers the inputs that no task writes.
  std::uint64_t inputs = 0;
};

inline constexpr std::string_view kLeftOut = "--target or --only left it out";

struct TaskStatus {
  std::string name;
  TaskState state = TaskState::pending;
  Slot predicted;
  /// The attempts of this round, that is, since the user last started or resumed the run.
  std::vector<AttemptStatus> attempts;
  /// The attempts of earlier rounds, whose times are negative.
  std::vector<AttemptStatus> earlier_attempts;
  /// The failed task that blocks it.
  std::optional<TaskId> blocked_by;
  Fingerprint fingerprint;
  /// The task has succeeded as it is now defined. Its descendants' results stay valid even if it runs again
  /// to replace a lost file.
  bool has_result = false;
  /// Why the task last had to run again after it had ended.
  std::string rerun_reason;
  /// The task had ended in this run, and now waits to make a lost file again.
  bool was_reopened = false;
  // These two count only this round.
  int failures = 0;
  bool has_failed_for_good = false;
  /// For a loop that has not ended, the iterations that need not be repeated.
  int iterations_done = 0;
  /// What a placeholder read: the matches of its glob, its table or its sub-workflow.
  ExpansionInput expansion_input;

  /// The task did not have to run, because an earlier result was still valid.
  bool is_up_to_date() const { return state == TaskState::succeeded && attempts.empty(); }
  bool is_left_out() const { return state == TaskState::skipped && rerun_reason == kLeftOut; }
  /// Its last attempt is a job of its own that has not begun.
  bool waits_for_its_job() const {
    return state == TaskState::pending && !attempts.empty() && attempts.back().is_job && !attempts.back().end;
  }
  /// This, `attempt` and `last_attempt` include the earlier attempts.
  std::size_t attempt_count() const { return earlier_attempts.size() + attempts.size(); }
  /// The index counts from 0.
  const AttemptStatus& attempt(std::size_t index) const {
    return index < earlier_attempts.size() ? earlier_attempts[index]
                                           : attempts.at(index - earlier_attempts.size());
  }
  /// Null if the task has had no attempt.
  const AttemptStatus* last_attempt() const {
    return attempt_count() == 0 ? nullptr : &attempt(attempt_count() - 1);
  }
  /// The start of the last attempt, or of the first iteration of a loop. The task must have had an attempt.
  Seconds start() const;
};

}  // namespace weft
