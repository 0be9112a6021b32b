#pragma once

#include <optional>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// What must have happened before a task, as far as it concerns tasks that have a condition or a handler.
class Facts {
 public:
  enum class Kind : std::uint8_t { succeeded, failed, has_not_failed };
  using Fact = std::pair<TaskId, Kind>;

  void add(Fact fact);
  void add(const Facts& more);
  void keep_common(const Facts& other);

  /// False if some facts were dropped, which keeps the check of a large workflow linear.
  bool is_whole() const { return is_whole_; }
  const std::vector<Fact>& all() const { return facts_; }
  bool holds(Fact fact) const;
  /// Finds a task that would have to both fail and not fail.
  std::optional<TaskId> contradiction() const;

 private:
  /// These are kept sorted.
  std::vector<Fact> facts_;
  bool is_whole_ = true;
};

/// Derives, for each vertex of the graph, the facts that must hold for it to run.
class Prerequisites {
 public:
  /// The workflow must outlive it.
  explicit Prerequisites(const Workflow& workflow);

  const Facts& to_run(TaskId vertex) const { return to_run_[vertex]; }
  Facts to_succeed(TaskId vertex) const;
  /// Returns what the task's inputs and its `after_failed` demand, whichever task in its `after` lets it run.
  Facts besides_after(TaskId task) const;
  /// Finds one of `facts`, about a condition or a failure, that may be false where `other` holds.
  std::optional<Facts::Fact> choice_beyond(const Facts& facts, const Facts& other) const;

 private:
  void derive_facts(TaskId vertex);
  Facts to_fail(TaskId vertex) const;

  const Workflow* workflow_;
  PerTask<bool> is_watched_;
  /// Whether a task with `recovers` handles its failure.
  PerTask<bool> is_recoverable_;
  PerTask<Facts> to_run_;
  /// What must have happened for it to succeed or be skipped.
  PerTask<Facts> to_pass_;
};

}  // namespace weft::formats
