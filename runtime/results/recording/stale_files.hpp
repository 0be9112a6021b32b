#pragma once

#include <map>
#include <set>

#include "runtime/results/upstream.hpp"

namespace weft {

/// The files that earlier runs made, and that this run has no task for, or one that has not succeeded.
class StaleFiles {
 public:
  /// Both must outlive it.
  StaleFiles(TaskResults& results, const TaskEnds& ends);

  /// After the workflow has grown, and before any new task is asked about.
  void on_grown() { is_classified_ = false; }
  void on_ended(TaskId task);

  /// Sorted. Those of failed tasks are among them.
  std::vector<std::string> all();
  /// Those that the task's inputs or its commands name.
  std::vector<std::string> read_by(TaskId task);
  /// The results of tasks that the workflow no longer has.
  std::vector<std::uint64_t> dropped_results();

 private:
  void classify_unmatched();
  void add_files_of(const results::Result& result);
  /// It looks at the disk last.
  bool is_stale(const std::string& path, TaskId reader, bool is_declared);
  void add_matches(const DeclaredInput& input, TaskId reader, bool is_declared, std::set<std::string>& found);
  void add_declared(TaskId vertex, TaskId reader, std::set<std::string>& found);

  TaskResults* results_;
  const TaskEnds* ends_;
  /// What the record had before this run wrote to it.
  std::uint64_t last_earlier_sequence_;
  /// The results that no task has so far, but that a glob or a sub-workflow may bring back.
  std::vector<std::uint64_t> unmatched_;
  std::vector<std::uint64_t> dropped_;
  bool is_classified_ = false;
  /// Each is checked again when it is asked for.
  std::set<std::string> candidates_;
};

/// For the user, with the two ways to mend it. There is at least one path.
std::string stale_input_message(const Workflow& workflow, const std::vector<std::string>& paths);

}  // namespace weft
