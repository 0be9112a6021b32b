#pragma once

#include <optional>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft {

/// What must have happened before a task, as far as it concerns tasks that have a condition or a handler.
class Facts {
 public:
  enum class Kind : std::uint8_t { succeeded, failed, has_not_failed };
  using Fact = std::pair<TaskId, Kind>;

  void add(Fact fact);
  void add(const Facts& more);
  void keep_common(const Facts& other);

  /// Else some were dropped, to keep the check of a large workflow linear.
  bool is_whole() const { return is_whole_; }
  const std::vector<Fact>& all() const { return facts_; }
  bool holds(Fact fact) const;
  /// A task that must both fail and not.
  std::optional<TaskId> contradiction() const;

 private:
  /// Sorted.
  std::vector<Fact> facts_;
  bool is_whole_ = true;
};

class Prerequisites {
 public:
  /// The workflow must outlive it.
  explicit Prerequisites(const Workflow& workflow);

  const Facts& to_run(TaskId vertex) const { return to_run_[vertex]; }
  Facts to_succeed(TaskId vertex) const;
  /// What the task's inputs and its `after_failed` demand, whichever of its `after` lets it run.
  Facts besides_after(TaskId task) const;
  /// A fact of `facts`, about a condition or a failure, that may be false where `other` holds.
  std::optional<Facts::Fact> choice_beyond(const Facts& facts, const Facts& other) const;

 private:
  void work_out(TaskId vertex);
  Facts to_fail(TaskId vertex) const;

  const Workflow* workflow_;
  PerTask<bool> is_watched_;
  /// A task that recovers may answer for it.
  PerTask<bool> is_recoverable_;
  PerTask<Facts> to_run_;
  /// To succeed or be skipped.
  PerTask<Facts> to_pass_;
};

}  // namespace weft
