#pragma once

#include <map>
#include <set>

#include "runtime/results/upstream.hpp"

namespace weft {

/// Finds stale files: those that an earlier run made, and whose task is now removed, skipped or failed.
class StaleFiles {
 public:
  /// Both arguments must outlive this object.
  StaleFiles(TaskResults& results, const TaskEnds& ends);

  /// Call it after the workflow has grown, before asking about any new task.
  void on_grown();
  void on_ended(TaskId task);

  /// Gives all stale files in sorted order, including those of failed tasks.
  std::vector<std::string> all();
  /// Gives the stale files that the task's inputs or commands refer to.
  std::vector<std::string> read_by(TaskId task);
  /// Gives the stale files that match a pattern which the task has as an array. They are left out of that, so
  /// the task does not read them.
  std::vector<std::string> left_out_for(TaskId task);
  /// Gives the keys of the results whose tasks the workflow no longer has.
  std::vector<std::uint64_t> dropped_results();

 private:
  void classify_unmatched();
  /// Whether the pattern or folder takes in an output of this workflow.
  bool gathers_outputs(const DeclaredInput& input);
  /// It looks at the disk only if the record does not decide the matter.
  bool is_stale(const std::string& path, TaskId reader, bool is_declared);
  void add_matches(const DeclaredInput& input, TaskId reader, bool is_declared, std::set<std::string>& found);
  void add_declared(TaskId vertex, TaskId reader, std::set<std::string>& found);

  TaskResults* results_;
  const TaskEnds* ends_;
  /// Results with a higher sequence number come from this run.
  std::uint64_t last_earlier_sequence_;
  /// The results that match no task so far, but whose task an expansion may bring back.
  std::vector<std::uint64_t> unmatched_;
  std::vector<std::uint64_t> dropped_;
  bool is_classified_ = false;
  /// The paths that may be stale. `is_stale` has the last word on each.
  std::set<std::string> candidates_;
  /// The files of steps that only another copy of this workflow has. A task may read them as ordinary inputs,
  /// so they are stale only where they would be mixed with this workflow's outputs.
  std::set<std::string> of_other_steps_;
  /// The answers of `gathers_outputs` so far.
  std::map<std::string, bool> gathering_inputs_;
};

/// Explains the refusal to the user, with the two ways to mend it. `paths` must not be empty.
std::string stale_input_message(const Workflow& workflow, const std::vector<std::string>& paths);

}  // namespace weft
