#pragma once

#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Ends the work in time for the job's limit, and has agents save the node-local files that a successor job
/// will need.
class TimeLimit {
 public:
  /// `saves_files` is false if there is nothing to save, because files do not stay on nodes.
  TimeLimit(RunContext& run, Seconds limit, bool saves_files)
      : run_(&run), limit_(limit), saves_files_(saves_files && limit != kNever) {}

  /// Tasks must have ended by then, to leave time for saving.
  Seconds deadline_for_tasks() const;
  bool is_saving() const { return saving_on_.has_value(); }
  /// The limit has come, or all files are saved.
  bool is_over() const { return run_->now >= limit_ || (saving_on_ && saving_on_->empty()); }

  void on_task_succeeded(TaskId writer, std::span<const Bytes> output_sizes);
  void on_file_removed(FileId file);
  void begin_saving();
  /// The node has saved its files, or is lost.
  void stop_waiting_for(NodeId node);

 private:
  RunContext* run_;
  Seconds limit_;
  bool saves_files_;
  /// The node-local files that may have to be saved, and their total size.
  std::unordered_map<FileId, Bytes> unsaved_;
  double unsaved_bytes_ = 0;
  /// Once saving has begun, the nodes that have yet to answer.
  std::optional<std::set<NodeId>> saving_on_;
};

}  // namespace weft
